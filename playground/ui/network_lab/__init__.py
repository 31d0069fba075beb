"""The network lab."""
