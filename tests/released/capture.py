"""Stores the release's profiles, its reports of them and its public surface.

Copy this folder and tests/formats into a checkout of the release, and there run
`python -m tests.released.capture`. A profile that exists is never recorded again.
"""

import gzip
import json
import re
import shlex
import socket

import yaml

import instrumenter
from tests.released import surface
from tests.released.surface import FORMATS, cli, depot, stored, with_profiles
from tests.support import ROOT, profile
from tests.support.cache import scratch_folder
from tests.support.commands import execute

RELEASE = "17d2bfc"
MODES = ["adaptive", "exact", "count", "sample", "off"]
PARCELS = 1_000_000
TABLE_FORMATS = ["table", "markdown", "rst", "latex", "csv", "tsv", "json"]
EXTENSIONS = {
    "table": [".txt"],
    "markdown": [".md", ".markdown"],
    "rst": [".rst"],
    "latex": [".tex"],
    "csv": [".csv"],
    "tsv": [".tsv"],
    "json": [".json"],
    "html": [".html", ".htm"],
    "collapsed": [".collapsed", ".folded"],
    "speedscope": [".speedscope.json", ".speedscope"],
    "pprof": [".pprof", ".pb.gz", ".pprof.gz"],
}
DIFF_VIEWS = ["methods", "sites", "allocations", "allocation-sites"]
METRICS = ["cpu", "wall", "calls", "allocations", "bytes"]
SWITCH = ["true", "false", "yes", "no", "on", "off"]
CONFIG = {
    "include": [r"'depot\..*'", r"['depot\..*', 'till\..*']"],
    "exclude": [r"'.*Dock'", r"['.*Dock', '.*Parcel']"],
    "match": ["class", "method"],
    "mode": [*MODES, "false", "EXACT", ""],
    "stack_depth": ["1", "1000"],
    "memory": ["2MB", "4096KB", "64m", "1.5 GiB"],
    "interval": ["10ms", "1.5s", "1m30s", "2h"],
    "threads": [*SWITCH, "0", "200ms"],
    "gc": [*SWITCH, "0", "200ms"],
    "locks": ["contention", "trace", *SWITCH, "200ms"],
    "locks_interval": ["50ms"],
    "delay": ["0", "20s", "2 minutes"],
    "duration": ["500ms", "1d"],
    "jvm_options": ["-Xmx64m -Da=b", "['-Xmx64m', '--add-opens java.base/java.lang=ALL-UNNAMED']"],
}
EVERY_KEY = {
    "match": "method",
    "include": [r"depot\.Depot\.(weigh|pack|load)", r"depot\..*\.(<init>|x{1,2}=y)"],
    "exclude": r".*\.pack",
    "mode": "exact",
    "stack_depth": 17,
    "memory": "8MB",
    "interval": "700ms",
    "threads": "300ms",
    "gc": False,
    "locks": "trace",
    "locks_interval": "400ms",
    "delay": "0",
    "duration": "1h",
    "jvm_options": ["-Xmx64m"],
}
# Each line, with the fields of its rows that no estimator can change.
QUERIES = {
    "report @exact --match p(ack|lan) --sort calls": "method calls",
    "report @exact -m p(ack|lan) -s calls --reverse": "method calls",
    "report @exact --thread porter -s calls --limit 2 -m weigh|pack|refuse": "method calls",
    "report @exact -t main -m depot -s calls -n 2": "calls",
    "report @exact -m depot -s self-cpu -n 1": "method",
    "report @exact --group-by class -m depot -s calls": "class method calls",
    "report @exact --group-by package -m depot": "package method calls",
    "report @exact --view allocations --group-by package": "package class count bytes",
    "report @exact -v allocation-sites --site 1": "site",
    "report @exact -v sites --site 2": "site",
    "report @traced -v thread-intervals -t main --from 200ms --to 600ms": "name cpu_ns",
    "report @merged --jvm host:PID -m weigh": "method calls",
    "report @merged --by-jvm -m weigh -s jvm": "jvm calls",
    "diff @exact @merged -v methods -m plan": "change delta_calls",
    "diff @exact @merged -v sites -m plan": "change delta_calls",
    "diff @exact @merged -v allocations -m Dock": "change delta_count",
    "diff @exact @merged -v allocation-sites -m Dock": "change delta_count",
    "diff @exact @count --view methods --match depot --sort method": "method delta_calls",
    "diff @exact @count -m p(ack|lan) -s after_calls --reverse --limit 1": "method after_calls",
    "diff @exact @count --thread porter -m weigh -n 1": "before_calls after_calls change",
    "diff @exact @count -t main -m depot --group-by package": "method delta_calls",
    "diff @exact @count -v allocations --group-by class -s class": "class delta_bytes",
    "diff @merged @merged --jvm host:PID -m weigh": "before_calls change",
}
FUNCTIONS = [
    *(f"instrumenter:{name}" for name in ("run", "load", "attach", "record", "ApplicationFailed")),
    *(f"instrumenter:Profile.{name}" for name in ("rows", "save")),
    *(
        f"instrumenter:Session.{name}"
        for name in ("clear", "cut", "snapshot", "reconfigure", "matches", "stop", "detach")
    ),
    "instrumenter.spark:profiled_session",
    "instrumenter.cli:main",
]


def main():
    execute(["git", "diff", "--exit-code", RELEASE, "--", "instrumenter", "java-agent"], cwd=ROOT)
    record_profiles()
    rows = {view: [] for view in surface.views()}
    names = sorted(path.stem for path in FORMATS.glob("version-1*.wrench"))
    for name in names:
        loaded = instrumenter.load(stored(name))
        tables = {view: cli("report", stored(name), "-v", view, "-f", "json").json for view in rows}
        report = {"recordings": loaded.recordings, "warnings": loaded.warnings, "views": tables}
        write_gzip(FORMATS / f"{name}.reported.json.gz", report | {"metrics": metrics_of(name)})
        for view in rows:
            rows[view] += tables[view]
    assert all(rows.values()), "a view has no row in any profile, so its fields are unknown"
    surface.INVENTORY.write_text(json.dumps(inventory(names, rows), indent=1) + "\n")


def record_profiles():
    configs = {mode: {"mode": mode} for mode in MODES}
    configs["traced"] = {"locks": "trace", "interval": "200ms"}
    for name, config in configs.items():
        if not stored(f"version-1-{name}").exists():
            parcels = 20_000 if name == "exact" else PARCELS
            keep(name, profile(depot(), config=config, args=[parcels], verify=False).path)
    path = scratch_folder() / "app.wrench"
    if not stored("version-1-attached").exists():
        with surface.waiting_depot(PARCELS) as (pid, work), instrumenter.attach(pid) as session:
            work()
        session.profile.save(path)
        keep("attached", path)
    if not stored("version-1-merged").exists():
        cli(*with_profiles("merge @adaptive @exact @attached -o"), path)
        keep("merged", path)


def keep(name, path):
    """Stores a profile without the host's name and paths."""
    data = json.loads(gzip.decompress(path.read_bytes()))
    for recording in data["recordings"]:
        recording["id"] = re.sub(f"^{re.escape(socket.gethostname())}-", "host-", recording["id"])
        recording["host"] = "host"
        recording["jvm"]["home"] = "jdk"
        arguments = recording["jvm"]["arguments"]
        arguments[:] = [re.sub(r"(?:/|%2F)[^=,]*(?:/|%2F)", "", each) for each in arguments]
    write_gzip(stored(f"version-1-{name}"), data)


def write_gzip(path, data):
    path.write_bytes(gzip.compress(json.dumps(data, separators=(",", ":")).encode(), mtime=0))


def metrics_of(name):
    """The metrics by which the release could export this profile."""
    command = ["report", stored(name), "-f", "collapsed", "--metric"]
    return [metric for metric in METRICS if cli(*command, metric, exit_code=None).data]


def inventory(names, rows):
    with surface.waiting_depot(0) as (pid, _):
        listed = [row for row in cli("ps", "-f", "json").json if row["pid"] == pid]
    return {
        "release": RELEASE,
        "profiles": names,
        "commands": {name: surface.flags(name) for name in ["", *surface.commands()]},
        "config": {
            key: {value: printed_for(f"{key}: {value}") for value in values}
            for key, values in CONFIG.items()
        },
        "views": {view: surface.field_types(each) for view, each in rows.items()},
        "table_formats": TABLE_FORMATS,
        "extensions": EXTENSIONS,
        "diff_views": DIFF_VIEWS,
        "gates": METRICS,
        "queries": dict(map(answer, QUERIES)),
        "ps": surface.field_types(listed),
        "python_names": sorted(instrumenter.__all__),
        "python_functions": {name: surface.parameters(name) for name in FUNCTIONS},
        "agent_flags": agent_flags(),
        "every_key": EVERY_KEY,
        "spark": printed("--spark", "--jvm-flags", "--mode", "count"),
    }


def answer(line):
    pid = instrumenter.load(stored("version-1-exact")).recordings[0]["pid"]
    words = line.replace("PID", str(pid))
    rows = cli(*with_profiles(words), "-f", "json").json
    assert rows, line
    values = {field: [row[field] for row in rows] for field in QUERIES[line].split()}
    return words, {"fields": surface.field_types(rows), "values": values}


def printed(*options):
    return shlex.split(cli("agent", "--jar-at", "JAR", "-o", "FOLDER", *options).text)


def printed_for(config):
    path = scratch_folder() / "profile.yaml"
    path.write_text(config)
    return " ".join(printed("--config", path, "--jvm-flags"))


def agent_flags():
    """Flags as `wrench agent` prints them, and what a JVM recorded under each."""
    lines = {mode: " ".join(printed("--mode", mode)) for mode in MODES}
    lines["every key"] = printed_for(yaml.safe_dump(EVERY_KEY))
    found = {}
    for name, line in lines.items():
        recorded = surface.record_under(line)
        (recording,) = recorded.recordings
        if "memory=" not in line:
            del recording["config"]["memory"]  # the default depends on the machine
        found[name] = {
            "line": line,
            "config": recording["config"],
            "recording_keys": sorted(surface.key_paths(recording | {"config": {}, "notes": []})),
            "calls": surface.calls(recorded),
        }
    return found


if __name__ == "__main__":
    main()
