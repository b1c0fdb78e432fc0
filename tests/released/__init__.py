"""What the release 17d2bfc offered, and tests that all of it still works.

inventory.json and the profiles in tests/formats come from capture.py. Today's code may add to
them, and never take away. Only public entry points are used, so the source is free to move.
"""
