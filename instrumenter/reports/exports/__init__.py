"""Formats of the whole profile: a module for each, named after the format.

A module defines `EXTENSIONS`, the endings of the files that get this format, and
`export(profile, query) -> Iterable[bytes]`. It sets `BINARY = True` if a terminal must not get it.
"""
