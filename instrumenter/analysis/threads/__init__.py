"""What each thread did over time."""
