"""The views of allocations."""
