"""Training: buffers and recording, descent, Levenberg–Marquardt, runs and validation."""
