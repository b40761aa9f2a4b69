"""A dice tray for any game: from what the dice say to the rolls that count."""
