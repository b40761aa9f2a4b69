"""Referees Tokyo Highway from weight alone."""
