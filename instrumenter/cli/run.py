"""`wrench run`."""

import os
from typing import Annotated

import typer

from instrumenter.cli import options
from instrumenter.cli.messages import announce_pauses, say
from instrumenter.cli.running import run_and_report
from instrumenter.config import load_config
from instrumenter.errors import WrenchError
from instrumenter.recording import launcher_options
from instrumenter.recording.application import find_application
from instrumenter.recording.archives import archive_warning
from instrumenter.recording.discovery import find_jvm


def command(
    target: options.Target,
    arguments: Annotated[
        list[str] | None,
        typer.Argument(metavar="[-- APP_ARGS]", help="The application's arguments."),
    ] = None,
    classpath: options.ClassPath = None,
    config: options.ConfigFile = None,
    output: options.Output = None,
    include: options.Include = None,
    exclude: options.Exclude = None,
    mode: options.Mode = None,
    delay: options.Delay = None,
    duration: options.Duration = None,
    sampler: options.Sampler = None,
    budget: options.Budget = None,
    heap: options.Heap = False,
    twice: Annotated[
        bool,
        typer.Option(
            "--twice", help="Run it two times: for counts, then with no probes for times."
        ),
    ] = False,
    live: options.Live = False,
    quiet: options.Quiet = False,
    jvm_options: options.JvmOptions = None,
    java_home: options.JavaHome = None,
) -> None:
    """Start an application and profile it.

    Standard input, standard output and the exit code are the application's. The summary goes to
    standard error.
    """
    settings = load_config(
        config,
        include=include,
        exclude=exclude,
        mode=mode,
        delay=delay,
        duration=duration,
        sampler=sampler,
        budget=budget,
        heap=heap,
        jvm_options=jvm_options,
    )
    announce_pauses(settings.heap)
    application = find_application(target, classpath)
    jvm = find_jvm(java_home)
    if live and twice:
        raise WrenchError("--live shows one run, and --twice makes two. Drop one.")
    if warning := archive_warning(launcher_options.jvm_options(settings.jvm_options), os.environ):
        say(f"warning: {warning}")
    if live:
        from instrumenter.cli.watching import run_live

        raise typer.Exit(run_live(application, arguments or [], settings, jvm, output, quiet))
    raise typer.Exit(
        run_and_report(application, arguments or [], settings, jvm, output, quiet, twice)
    )
