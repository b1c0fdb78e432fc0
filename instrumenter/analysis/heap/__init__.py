"""What stays in the heap, how it grows, and what holds it."""
