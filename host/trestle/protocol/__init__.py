"""The messages between nodes and the host, as types and as bytes."""
