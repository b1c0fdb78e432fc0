"""Two profiles side by side, and gates on their differences."""
