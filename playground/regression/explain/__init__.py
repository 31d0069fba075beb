"""Ways to look into a fit."""
