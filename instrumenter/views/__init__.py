"""The tables of a profile.

Each feature has a folder, and each view a module in it, named after it, with a `VIEW`. A module
there whose name starts with `_` is no view.
"""
