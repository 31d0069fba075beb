"""Why activations must be non-linear: linear layers collapse into one."""
