"""Writing a lesson: the draft and its edits, its goals in the screen's words, and its file."""
