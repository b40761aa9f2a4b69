"""The commands: they parse arguments and print."""
