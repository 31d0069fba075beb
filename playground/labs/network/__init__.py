"""The network lab without its window."""
