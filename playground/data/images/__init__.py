"""Pictures as points: the shipped digits, files and drawings, and how each is prepared."""
