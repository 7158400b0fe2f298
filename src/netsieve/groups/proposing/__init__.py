"""Proposing groups: a partition search, and the shapes of its blocks."""
