"""The views of the heap."""
