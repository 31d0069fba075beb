"""Writing a lesson in the window, and marking the work that comes back."""
