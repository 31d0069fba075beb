"""Pictures as plain values, which the worker can make and the window paints."""
