"""The document, its edits, training runs and the worker thread."""
