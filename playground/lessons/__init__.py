"""Guided lessons: their format, loader and checks."""
