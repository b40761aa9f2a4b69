"""Tokyo Highway on the TV and on phones."""
