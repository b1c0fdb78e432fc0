"""speedscope's JSON format, with a profile for each thread, the heaviest first."""

import json
from collections import defaultdict
from collections.abc import Iterator

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.query import Query
from instrumenter.analysis.time.weighted_stacks import UNITS, WeightedStack, stack_names
from instrumenter.reports.exports import Rendered, encoded
from instrumenter.reports.exports._stacks import Export, jvm_of, prepare
from instrumenter.reports.pages import describe

EXTENSIONS = (".speedscope.json", ".speedscope")

_SCHEMA = "https://www.speedscope.app/file-format-schema.json"


def export(profile: Analysis, query: Query) -> Rendered:
    prepared = prepare(profile, query)
    return Rendered(encoded(_chunks(profile, prepared, query.by_jvm)), prepared.remarks)


def _chunks(profile: Analysis, prepared: Export, by_jvm: bool) -> Iterator[str]:
    threads: defaultdict[str, list[WeightedStack]] = defaultdict(list)
    for weighted in prepared.stacks:
        name = profile.data.threads[weighted.thread].name
        threads[f"{jvm_of(profile, weighted)} {name}" if by_jvm else name].append(weighted)
    totals = {name: sum(each.value for each in stacks) for name, stacks in threads.items()}
    frames: dict[str, int] = {}
    title = f"{prepared.metric}: {describe(profile)}"
    yield _unclosed({"$schema": _SCHEMA, "exporter": "wrench", "name": title}) + ', "profiles": ['
    for position, name in enumerate(sorted(threads, key=lambda name: -totals[name])):
        stacks = threads[name]
        head = {
            "type": "sampled",
            "name": name + " (with estimates)" * any(each.estimated for each in stacks),
            "unit": UNITS[prepared.metric].replace("count", "none"),
            "startValue": 0,
            "endValue": totals[name],
            "weights": [each.value for each in stacks],
        }
        yield ",\n" * bool(position) + _unclosed(head) + ', "samples": ['
        for index, weighted in enumerate(stacks):
            names = stack_names(profile, prepared.shown, weighted)
            sample = [frames.setdefault(name, len(frames)) for name in names]
            yield "," * bool(index) + json.dumps(sample, separators=(",", ":"))
        yield "]}"
    yield f'], "shared": {json.dumps({"frames": [{"name": name} for name in frames]})}}}\n'


def _unclosed(members: dict[str, object]) -> str:
    return json.dumps(members)[:-1]
