"""The network lab on pictures, without its window."""
