"""The approximation lab without its window."""
