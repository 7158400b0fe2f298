"""Formats that are made for graphs, one reader each."""
