"""The two public functions that both compute and write a report, and so stand above both."""
