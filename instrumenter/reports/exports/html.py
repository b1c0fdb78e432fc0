"""One page to explore in a browser."""

import importlib
from typing import Any

from instrumenter.analysis.query import Query
from instrumenter.errors import WrenchError
from instrumenter.profile import Profile

EXTENSIONS = (".html", ".htm")


def export(profile: Profile, query: Query) -> list[bytes]:
    if query != Query(jvm=query.jvm):
        raise WrenchError(
            "An HTML report holds the whole profile, and has its own search and filters. "
            "Of the options that choose rows it takes only --jvm."
        )
    return [pages().render(profile).encode(errors="backslashreplace")]


def pages() -> Any:
    return importlib.import_module("instrumenter.reports.html")
