"""The view of garbage collection."""
