"""Profiling a program with `wrench run` and reading the result."""

import functools
import gzip
import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import yaml

import instrumenter
from tests.support.cache import scratch_folder
from tests.support.commands import java, wrench
from tests.support.effort import THOROUGH
from tests.support.jdks import default_jdk


@dataclass
class Run:
    path: Path
    stdout: str
    stderr: str
    exit_code: int
    run_under_java: Callable

    @functools.cached_property
    def raw(self):
        """The file's JSON."""
        return _read_raw(self.path)

    @property
    def recording(self):
        return self.raw["recordings"][0]

    @functools.cached_property
    def profile(self):
        return instrumenter.load(self.path)

    def rows(self, view="methods", **options):
        return self.profile.rows(view, **options)

    def row(self, view, text):
        """The one row whose method, class or name is `text`, or else contains it."""
        named = [(r.get("method") or r.get("class") or r.get("name"), r) for r in self.rows(view)]
        found = [row for name, row in named if name == text]
        found = found or [row for name, row in named if text in name]
        assert len(found) == 1, f"{len(found)} rows for {text!r} in {[n for n, _ in named][:50]}"
        return found[0]

    def assert_same_as_java(self):
        """Both streams and the exit code are those of `java`, wrench's closing lines aside."""
        plain = self.run_under_java()
        assert self.stdout == plain.stdout
        assert self.stderr == plain.stderr + self._closing_lines()
        assert self.exit_code == plain.returncode

    def _closing_lines(self):
        from instrumenter.reports.summary import render_warnings

        warnings = render_warnings(self.profile).rstrip("\n")
        return warnings and warnings + "\n"


def profile(
    program, *options, args=(), config=None, jdk=None, jvm_options=(), verify=THOROUGH, **execution
):
    """Run `wrench run --quiet` and fail on any error that the agent swallowed.

    The JVM verifies the application's classes unasked; `verify` adds its own and the agent's.
    `options` are wrench's, `config` is a dict, and `execution` takes `cwd`, `env`, `stdin`,
    `exit_code` and `timeout`.
    """
    jdk = jdk or default_jdk()
    folder = scratch_folder()
    path = folder / "run.wrench"
    jvm_options = [*(["-Xverify:all"] if verify else []), *jvm_options]
    command = ["run", *program.wrench_arguments, "-q", "-o", path, "--java-home", jdk.home]
    command += [f"-J{option}" for option in jvm_options]
    if config is not None:
        (folder / "config.yaml").write_text(yaml.safe_dump(config), encoding="utf-8")
        command += ["--config", folder / "config.yaml"]
    result = wrench(*command, *options, "--", *args, **execution)
    assert path.exists(), f"no profile was written\n{result.stderr}"
    errors = agent_errors(path)
    assert not errors, f"the agent swallowed errors: {errors}"
    plain = functools.partial(
        java, *jvm_options, *program.java_arguments, *args, jdk=jdk, **execution
    )
    return Run(path, result.stdout, result.stderr, result.returncode, plain)


def agent_errors(path):
    """The faults that the agent kept from the application."""
    return [error for each in _read_raw(path)["recordings"] for error in each.get("errors") or []]


def _read_raw(path):
    return json.loads(gzip.decompress(Path(path).read_bytes()))
