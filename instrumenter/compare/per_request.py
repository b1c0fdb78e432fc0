"""`diff --per request`: compares each route's figures for one request."""

from functools import cached_property

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.query import Query, Row
from instrumenter.analysis.routes.parts import routes_part
from instrumenter.analysis.routes.totals import route_totals, why_no_routes
from instrumenter.compare.diff import Comparison
from instrumenter.compare.figures import FIGURES, SIDES, Figure
from instrumenter.errors import WrenchError
from instrumenter.views.view import View


class PerRequest(Comparison):
    """Its rows are those of a comparison of each route, with that route's name."""

    per_request = True

    def __init__(self, before: Analysis, after: Analysis, query: Query | None = None) -> None:
        super().__init__(before, after, query)
        for side, profile in zip(SIDES, (self.before, self.after), strict=True):
            if not _requests(profile):
                raise WrenchError(
                    f"--per request has nothing to compare in {profile.path or side}. "
                    f"{why_no_routes(profile)}"
                )

    @cached_property
    def routes(self) -> dict[str, "OneRoute"]:
        names = dict.fromkeys([*_requests(self.before), *_requests(self.after)])
        return {route: OneRoute(self, route) for route in names}

    @cached_property
    def allocated(self) -> None:
        """Each route has its own."""

    def warnings(self) -> list[str]:
        return self._unlike()

    def _compare(self, base: View, query: Query) -> list[Row]:
        if base.name == "requests":  # each is one already
            return super()._compare(base, query)
        rows: list[Row] = []
        for route, comparison in self.routes.items():
            first = len(rows)
            for row in comparison._compare(base, query):
                row["route"], row["index"] = route, row["index"] + first
                if row.get("parent") is not None:
                    row["parent"] += first
                rows.append(row)
        return [row | {"nodes": len(rows)} for row in rows]


class OneRoute(Comparison):
    """The noise between two runs is known for totals. So `before` is scaled to as many requests
    as `after` had, the two are compared, and only then is each figure divided."""

    def __init__(self, whole: PerRequest, route: str) -> None:
        super().__init__(routes_part(whole.before, [route]), routes_part(whole.after, [route]))
        self._paths = whole._paths
        self.requests = [_requests(side).get(route, 0) for side in (whole.before, whole.after)]
        before = route_totals(whole.before).get(route)
        self.cut_short = before.running if before else 0

    def _compare(self, base: View, query: Query) -> list[Row]:
        rows = super()._compare(base, query)
        served = self.requests[1] or self.requests[0]
        for row in rows:
            for figure in FIGURES[base.name]:
                for part in (*SIDES, "delta") if figure.field != "requests" else ():
                    if (total := row[field := f"{part}_{figure.field}"]) is not None:
                        row[field] = _tidy(total / served, figure)
        return rows

    def _scale(self, rows: list[Row], figure: Figure) -> None:
        before, after = self.requests
        if not before or not after or figure.field == "requests":
            return
        old, new = (f"{side}_{figure.field}" for side in SIDES)
        for row in rows:
            if total := row.get(old):
                if differs_by_work_done_once(total, row.get(new), before, after):
                    row.setdefault("once", set()).add(figure.field)
                row[old] = round(total * after / before, 6)


def differs_by_work_done_once(old: float, new: float | None, before: int, after: int) -> bool:
    """Whether each side has the same work for each request, and the same warm-up on top."""
    each, rest = divmod(old, before)
    return (old == new and bool(rest or old % after)) or (rest > 0 and new == each * after + rest)


def _requests(profile: Analysis) -> dict[str, int]:
    return {route: each.requests for route, each in route_totals(profile).items() if each.requests}


def _tidy(value: float, figure: Figure) -> float:
    rounded = round(value, 4 if figure.kind == "count" else 0)
    return int(rounded) if rounded == int(rounded) else rounded
