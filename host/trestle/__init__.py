"""Trestle referees tabletop games played with real pieces."""
