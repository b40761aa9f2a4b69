"""How the hardware is doing, for players, for the owner and for doctor."""
