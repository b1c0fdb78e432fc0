"""What a terminal shows of a view beyond its table: a module for each view that has more.

A module is named after its view and defines `draw(selection, style) -> list[str]`, lines that go
above the table, or in its place if the module sets `REPLACES_TABLE = True`.
"""
