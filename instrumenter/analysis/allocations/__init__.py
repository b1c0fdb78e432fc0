"""What was allocated, and where."""
