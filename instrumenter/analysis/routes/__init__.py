"""Requests, their routes and their statements."""
