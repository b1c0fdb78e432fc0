"""The views of calls and their time."""
