"""Finding running JVMs, loading the agent into one, and talking to it."""
