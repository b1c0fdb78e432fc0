"""Making recordings: finding, starting and attaching to JVMs."""
