"""Opening, saving and exporting, in the window."""
