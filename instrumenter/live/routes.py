"""The Routes tab: each route, its slowest requests, a request's tree, and a method's lines."""

from collections.abc import Sequence

from instrumenter.analysis.query import Query, Row
from instrumenter.analysis.routes.totals import route_names
from instrumenter.errors import WrenchError
from instrumenter.live.calls import no_profile
from instrumenter.live.feed import Feed
from instrumenter.live.pane import Level, stack_level
from instrumenter.live.sheet import Sheet
from instrumenter.views.selection import select
from instrumenter.views.view import Column

_GONE = "It is no longer kept: slower requests have come, or the data was cleared."


def has_routes(feed: Feed) -> bool:
    return feed.current is not None and bool(route_names(feed.current))


def _sheet(feed: Feed, view: str, query: Query, key: Sequence[str]) -> Sheet:
    profile = feed.profile("routes")
    if profile is None:
        return no_profile()
    try:
        selection = select(profile, view, query)
    except WrenchError:
        return Sheet((), [], key=(), why_empty=_GONE)
    columns = [c for c in selection.columns if c.field != "route" or query.route is None]
    if view != "tree":
        return Sheet.of(selection, key, columns=columns)
    for row in selection.kept:
        row["node"] = " " * row["depth"] + profile.names.readable(row["method"])
    columns = [Column("node", "text", "method"), *(c for c in columns if c.field != "method")]
    return Sheet.of(selection, key, columns=columns, sort=["unsorted"])


def _requests(route: Row) -> Level:
    query = Query(route=route["route"])
    return Level(
        f"slowest of {route['route']}",
        lambda feed: _sheet(feed, "requests", query, ["request"]),
        lambda row: _tree(f"request {row['request']}", Query(request=row["request"])),
        hint="⏎ tree",
    )


def _tree(title: str, query: Query) -> Level:
    def lines(node: Row) -> Level:
        of_method = query._replace(match=node["method"])
        return Level("lines", lambda feed: _sheet(feed, "lines", of_method, ["method", "line"]))

    key = "depth", "method"
    return Level(title, lambda feed: _sheet(feed, "tree", query, key), lines, hint="⏎ lines")


def _statements(route: Row) -> Level:
    query = Query(route=route["route"])
    return Level(
        f"statements of {route['route']}",
        lambda feed: _sheet(feed, "sql", query, ["statement"]),
        lambda row: stack_level("stack", row["stack"]),
        hint="⏎ stack",
    )


ROUTES = Level(
    "Routes",
    lambda feed: _sheet(feed, "routes", Query(), ["route"]),
    _requests,
    hint="⏎ slowest requests, s statements",
    statements=_statements,
)
