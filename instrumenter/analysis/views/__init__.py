"""A module for each view, named after it, with a `VIEW` (see `instrumenter.analysis.view`)."""
