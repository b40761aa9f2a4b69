"""Assembles a running host from the other folders and the installed games."""
