"""The document, its edits and undo, and the worker that follows it."""
