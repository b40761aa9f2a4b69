"""A virtual world (boards, dice, radio and plate) that drives the real firmware."""
