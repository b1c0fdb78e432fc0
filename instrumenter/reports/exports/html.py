"""One page to explore in a browser."""

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.query import Query
from instrumenter.errors import WrenchError
from instrumenter.reports.exports import Rendered, encoded

EXTENSIONS = (".html", ".htm")


def export(profile: Analysis, query: Query) -> Rendered:
    if query != Query(jvm=query.jvm):
        raise WrenchError(
            "An HTML report holds the whole profile, and has its own search and filters. "
            "Of the options that choose rows it takes only --jvm."
        )
    from instrumenter.reports.html import render

    return Rendered(encoded([render(profile)]))
