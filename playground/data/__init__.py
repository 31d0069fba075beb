"""Points, where they come from, and how they are scaled and scored."""
