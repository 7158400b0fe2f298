"""Judging groups: the evidence for any pair (S, T), whatever search proposed it."""
