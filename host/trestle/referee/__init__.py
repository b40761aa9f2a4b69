"""Referees turn what the sensors observe into moves."""
