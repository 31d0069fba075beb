"""Feedforward networks: backpropagation, optimisers and constructions."""
