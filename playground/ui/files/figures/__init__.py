"""A panel as a figure for a page or a slide."""
