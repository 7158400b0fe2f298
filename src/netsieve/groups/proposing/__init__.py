"""Proposing groups: a partition search, and the shapes and outsiders of its blocks."""
