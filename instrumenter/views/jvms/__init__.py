"""The view of the JVMs of a merged profile."""
