"""Finding, starting and hosting JVMs."""
