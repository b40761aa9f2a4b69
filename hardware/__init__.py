"""The kit as source. `python -m hardware` turns it into the files under generated/."""
