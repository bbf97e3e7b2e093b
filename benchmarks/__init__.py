"""Benchmarks, and the films that they and the tests generate."""
