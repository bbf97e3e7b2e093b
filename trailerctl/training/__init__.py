"""Datasets, losses, fitting and metrics."""
