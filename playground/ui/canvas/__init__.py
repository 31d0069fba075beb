"""The canvas: points, the tools that draw them, and models over them."""
