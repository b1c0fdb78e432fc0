"""The views of threads."""
