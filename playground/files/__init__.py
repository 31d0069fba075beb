"""Tables in, projects kept, results out."""
