"""Who waited for which lock."""
