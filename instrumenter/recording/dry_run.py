"""Asking the agent's own matcher and rewriter what they would do, without running anything."""

import contextlib
import os
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from instrumenter.config import Config
from instrumenter.errors import WrenchError
from instrumenter.recording.agent_jar import agent_jar
from instrumenter.recording.agent_options import agent_options, bad_pattern
from instrumenter.recording.application import Application
from instrumenter.recording.class_files import class_files
from instrumenter.recording.discovery import Jvm, tool_environment


class MatchedMethod(NamedTuple):
    """An empty `name` stands for a class that cannot be read; an empty `reason`, for no skip."""

    owner: str
    name: str
    descriptor: str
    reason: str


class PatternResult(NamedTuple):
    """Unless empty, `other_match` is a name that it would match under the other value of `match`,
    and `abandoned_at` the name on which it backtracked for too long."""

    pattern: str
    matches: int
    other_match: str
    abandoned_at: str


@dataclass
class DryRun:
    includes: list[PatternResult] = field(default_factory=list)
    excludes: list[PatternResult] = field(default_factory=list)
    methods: list[MatchedMethod] = field(default_factory=list)
    classes: list[str] = field(default_factory=list)
    names: list[str] = field(default_factory=list)  # to suggest from, if a pattern matched nothing


def dry_run(application: Application, config: Config, jvm: Jvm) -> DryRun:
    check_patterns(config, jvm)
    result = DryRun()

    def request() -> Iterator[bytes]:
        yield from _texts(agent_options(config), *_launch(application))
        for file in class_files(application, jvm.major):
            result.classes.append(file.name)
            yield from (*_texts(file.name), file.read())

    for kind, *values in _exchange(jvm, "DryRun", request()):
        if kind == "method":
            result.methods.append(MatchedMethod(*values))
        elif kind == "name":
            result.names.append(values[0])
        else:
            patterns = result.includes if kind == "include" else result.excludes
            patterns.append(PatternResult(values[0], int(values[1]), *values[2:]))
    return result


def own_patterns(application: Application, jvm: Jvm) -> list[str]:
    """What the agent includes when the config names nothing."""
    records = _exchange(jvm, "ChoosePackages", _texts(*_launch(application)))
    return [pattern for (pattern,) in records]


def check_patterns(config: Config, jvm: Jvm) -> None:
    """Raises WrenchError for a pattern that Java rejects. It costs the start of a JVM."""
    if config.patterns:
        for pattern, problem in _exchange(jvm, "PatternCheck", _texts(*config.patterns)):
            raise bad_pattern(config, pattern, problem)


def _launch(application: Application) -> tuple[str, str]:
    return os.pathsep.join(application.class_path), application.target


def _texts(*texts: str) -> list[bytes]:
    return [text.encode(errors="replace") for text in texts]


def _exchange(jvm: Jvm, tool: str, request: Iterable[bytes]) -> list[list[str]]:
    """The other end is wrench.agent.tools.Pipe."""
    options = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:+DisplayVMOutputToStderr"]
    options += ["-Xlog:disable", "-cp", str(agent_jar())]
    command = [jvm.java, *options, f"wrench.agent.tools.{tool}"]
    with tempfile.TemporaryFile() as answer, tempfile.TemporaryFile() as errors:
        process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=answer, stderr=errors, env=tool_environment()
        )
        assert process.stdin is not None
        try:
            with contextlib.suppress(BrokenPipeError), process.stdin as pipe:
                for block in request:
                    pipe.write(len(block).to_bytes(4, "big") + block)
        finally:
            process.wait()
        answer.seek(0)
        errors.seek(0)
        if process.returncode != 0:
            said = errors.read(2000).decode(errors="replace").strip()
            raise WrenchError(f"{jvm.java} failed:\n{said}\nTry another JVM with --java-home.")
        records = answer.read().decode(errors="replace").split("\0")[:-1]
    return [record.split("\1") for record in records]
