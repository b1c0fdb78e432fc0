"""Turns views and whole profiles into text for terminals, documents and other tools."""
