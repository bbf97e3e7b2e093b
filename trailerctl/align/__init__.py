"""Aligns a film with its screenplay, book or synopsis."""
