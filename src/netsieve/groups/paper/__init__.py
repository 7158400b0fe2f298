"""The paper's way: take the pair with the highest W, remove its links, and go again."""
