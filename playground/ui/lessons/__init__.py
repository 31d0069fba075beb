"""Lessons in the window: the gallery, the panel that guides, and the panel that authors."""
