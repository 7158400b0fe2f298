"""Tables of text, sheets and frames: find the header, split the cells, and give columns roles."""
