"""Every sum and estimate, computed once from the model for all reports."""
