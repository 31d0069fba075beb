"""What every other package builds on: errors, limits, and how numbers and working are written."""
