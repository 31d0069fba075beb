"""Charts: axes from pyqtgraph, and marks drawn on them."""
