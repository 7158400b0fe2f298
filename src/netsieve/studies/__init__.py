"""Sample a network many times, measure every sample, and compare them with the original."""
