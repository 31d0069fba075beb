"""The regression lab without its window."""
