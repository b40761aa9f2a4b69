"""Everything that Trestle remembers, in one SQLite file."""
