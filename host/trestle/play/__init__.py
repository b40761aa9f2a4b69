"""Live tables: take inputs in order, commit, apply, notify."""
