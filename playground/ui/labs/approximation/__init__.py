"""The approximation lab."""
