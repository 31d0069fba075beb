"""From points to coefficients: exactly, in floats, or by iteration."""
