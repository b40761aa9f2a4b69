"""Puts the firmware and its settings on a board."""
