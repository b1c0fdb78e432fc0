"""The views of locks and blocks."""
