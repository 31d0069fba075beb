"""Each lab without its window: its edits, and what it shows."""
