"""One point's pass, and the collapse of linear layers, written out."""
