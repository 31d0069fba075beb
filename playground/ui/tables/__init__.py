"""Tables in the window: the preview of one being opened, and the open points as cells."""
