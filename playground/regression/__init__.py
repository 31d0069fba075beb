"""Least-squares models, their solvers and their equations."""
