"""Raw load-cell counts to observations. Streaming, causal, and blind to any game."""
