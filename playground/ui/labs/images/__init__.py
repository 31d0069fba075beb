"""The network lab's stage for pictures."""
