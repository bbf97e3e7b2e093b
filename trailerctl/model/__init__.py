"""Pretrained encoders, the networks, and loading their weights."""
