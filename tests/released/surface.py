"""Reading wrench's public surface: the release's to store it, and today's to compare."""

import contextlib
import gzip
import inspect
import io
import json
import pkgutil
import re
import sys
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import instrumenter.cli
from tests.support import ROOT, agent_errors, compile_program, default_jdk, java, running
from tests.support.cache import scratch_folder

FORMATS = ROOT / "tests" / "formats"
INVENTORY = Path(__file__).with_name("inventory.json")


class Output(NamedTuple):
    data: bytes
    stderr: str

    @property
    def text(self):
        return self.data.decode()

    @property
    def json(self):
        return json.loads(self.data)


def cli(*arguments, exit_code=0):
    """The `wrench` command in this process, as hundreds of Python starts would take minutes."""
    words = ["wrench", *map(str, arguments)]
    streams = [io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2)]
    code = 0
    with mock.patch.multiple(sys, argv=words, stdout=streams[0], stderr=streams[1]):
        try:
            instrumenter.cli.main()
        except SystemExit as ending:
            code = ending.code or 0
    output = Output(streams[0].buffer.getvalue(), streams[1].buffer.getvalue().decode())
    assert exit_code in (None, code), f"{words} exited with {code}\n{output.stderr}"
    return output


def inventory():
    return json.loads(INVENTORY.read_text())


def stored(name):
    return FORMATS / f"{name}.wrench"


def reported(name):
    """What the release made of a stored profile."""
    return json.loads(gzip.decompress((FORMATS / f"{name}.reported.json.gz").read_bytes()))


def with_profiles(line):
    """The words of a command line in which @NAME stands for a stored profile."""
    return [stored(f"version-1-{word[1:]}") if word[0] == "@" else word for word in line.split()]


def commands():
    return re.findall(r"(?m)^  (\w+)", cli("--help").text.partition("\nCommands:")[2])


def views():
    listed = re.search(r"--view VIEW\s+(.*?)\.", cli("report", "--help").text, re.S)[1]
    return re.sub(r"\s", "", listed).split(",")


def flags(command):
    """The options in a command's help, such as `-o --output VALUE`. "" is wrench itself."""
    options = cli(*command.split(), "--help").text.partition("\nOptions:")[2]
    return [
        spellings.replace(",", "") + (" VALUE" if value else "")
        for spellings, value in re.findall(r"(?m)^  (-[\w-]+(?:, -[\w-]+)*)( \S)?", options)
    ]


def parameters(name):
    """Of the function `module:name`. Annotations are left out, as they name internal types."""
    return [
        {"name": each.name, "kind": each.kind.name}
        | ({} if each.default is each.empty else {"default": repr(each.default)})
        for each in inspect.signature(pkgutil.resolve_name(name)).parameters.values()
    ]


def key_paths(value, prefix=""):
    """Every key of nested dicts, such as `jvm.version`."""
    if isinstance(value, list):
        return {path for each in value for path in key_paths(each, prefix)}
    if not isinstance(value, dict):
        return set()
    below = {path for key, each in value.items() for path in key_paths(each, f"{prefix}{key}.")}
    return below | {prefix + key for key in value}


def field_types(rows):
    """The JSON types that each field has in these rows, unknowns aside."""
    names = {int: "number", float: "number", str: "string", bool: "boolean", dict: "object"}
    types = {}
    for row in rows:
        for field, value in row.items():
            types.setdefault(field, set())
            if value is not None:
                types[field].add(names.get(type(value), "array"))
    return {field: sorted(each) for field, each in types.items()}


def lost_fields(released, rows):
    """The fields of the release that these rows lack, or hold another type in."""
    today = field_types(rows)
    return [
        field
        for field, types in released.items()
        if not (rows and all(field in row for row in rows))
        or (types and not {*today[field]} <= {*types})
    ]


def agent_jar():
    return cli("agent").text.removeprefix("-javaagent:").partition("=")[0]


def depot():
    return compile_program(Path(__file__).with_name("program"), "depot.Depot")


def calls(profile):
    return {row["method"]: row["calls"] for row in profile.rows(match="^depot") if row["calls"]}


def record_under(line):
    """The profile of Depot under JVM flags in which JAR and FOLDER stand for paths."""
    folder = scratch_folder()
    options = [each.replace("JAR", agent_jar(), 1) for each in line.split()]
    result = java(*options, *depot().java_arguments, 400, cwd=folder)
    assert "wrench" not in result.stdout + result.stderr
    (path,) = (folder / "FOLDER").glob("*.wrench")
    assert not agent_errors(path)
    return instrumenter.load(path)


@contextlib.contextmanager
def waiting_depot(parcels):
    """A JVM to attach to, and a function that has it do its work."""
    command = [default_jdk().tool("java"), *depot().java_arguments, parcels, "wait"]
    with running(command) as process:

        def work():
            print(file=process.stdin, flush=True)
            assert process.stdout.readline() == "done\n"

        assert process.stdout.readline() == "ready\n"
        yield process.pid, work
