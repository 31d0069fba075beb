"""Widgets that every lab uses."""
