"""A virtual world (dice, plate, radio, players) that drives the real firmware."""
