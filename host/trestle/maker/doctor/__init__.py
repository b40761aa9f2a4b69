"""Examining a kit: evidence, and then an action."""
