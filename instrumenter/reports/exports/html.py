"""One page to explore in a browser."""

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.query import Query
from instrumenter.errors import WrenchError
from instrumenter.reports.exports import Rendered, encoded

EXTENSIONS = (".html", ".htm")


def export(profile: Analysis, query: Query) -> Rendered:
    """Takes the profile before any window is chosen, since a page holds many."""
    if query != Query(jvm=query.jvm, from_ns=query.from_ns, to_ns=query.to_ns, source=query.source):
        raise WrenchError(
            "An HTML report holds the whole profile, and has its own search, filters and choice of "
            "frames. Of the options that choose rows it takes --jvm, --from, --to and --source."
        )
    from instrumenter.reports.html import render

    return Rendered(encoded([render(profile, query)]))
