"""The owner's pages and API for nodes, dice and rigs."""
