"""`wrench demo`."""

import typer

from instrumenter.cli import options
from instrumenter.cli.running import run_and_report
from instrumenter.config import load_config
from instrumenter.recording.agent_jar import demo_jar
from instrumenter.recording.application import find_application
from instrumenter.recording.discovery import find_jvm


def command(
    output: options.Output = None,
    mode: options.Mode = None,
    quiet: options.Quiet = False,
    java_home: options.JavaHome = None,
) -> None:
    """Profile a small bundled application: a bookshop with a slow search."""
    config = load_config(mode=mode)
    jvm = find_jvm(java_home)
    raise typer.Exit(run_and_report(find_application(demo_jar()), [], config, jvm, output, quiet))
