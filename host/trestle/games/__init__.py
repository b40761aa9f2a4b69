"""The rules of each game: pure functions, with no I/O, clock or randomness."""
