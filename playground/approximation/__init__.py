"""Networks that are built by hand to follow a function."""
