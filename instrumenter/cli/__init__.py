"""The `wrench` command.

A module here that defines a function `command` is the subcommand of that name; it may also define
`CONTEXT_SETTINGS` for Typer. Only the chosen subcommand's module is imported.
"""

import importlib
import itertools
import os
import sys
from typing import Annotated

import typer

from instrumenter.errors import WrenchError

_USAGE_ERROR = 2


def main() -> None:
    arguments = sys.argv[1:]
    try:
        _refuse_java_habits(arguments)
        _application(arguments[0] if arguments else None)(arguments, prog_name="wrench")
    except WrenchError as error:
        print(f"wrench: {error}", file=sys.stderr)
        sys.exit(_USAGE_ERROR)


def _refuse_java_habits(arguments: list[str]) -> None:
    if arguments and arguments[0].endswith(".jar"):
        raise WrenchError(f"name a command first: wrench run {arguments[0]}")
    if arguments[:1] != ["run"]:
        return
    own = arguments[: arguments.index("--")] if "--" in arguments else arguments
    for before, word in itertools.pairwise(own):
        if word == "-jar":
            raise WrenchError("leave out -jar: wrench run app.jar")
        if word.startswith(("-X", "-D")) and before not in ("-J", "--jvm-option"):
            raise WrenchError(
                f"{word} is no option of wrench. For the JVM write -J{word}; "
                "the application's arguments go after `--`."
            )


def _application(chosen: str | None) -> typer.Typer:
    application = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    application.callback()(_wrench)
    names = sorted(
        file.removesuffix(".py")
        for file in os.listdir(os.path.dirname(__file__))
        if file.endswith(".py") and not file.startswith("_")
    )
    if not (chosen in names and _add_command(application, chosen)):
        for name in names:
            _add_command(application, name)
    return application


def _add_command(application: typer.Typer, name: str) -> bool:
    module = importlib.import_module(f"{__name__}.{name}")
    if not hasattr(module, "command"):
        return False
    settings = getattr(module, "CONTEXT_SETTINGS", None)
    application.command(name, context_settings=settings)(module.command)
    return True


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib import metadata

        try:
            print("wrench", metadata.version("wrench-profiler"))
        except metadata.PackageNotFoundError:
            print("wrench (a checkout that is not installed)")
        raise typer.Exit


def _wrench(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Profile a JVM program: exact counts, fair times, and a mark on every estimate.

    Start with `wrench demo`, then `wrench run app.jar`.
    """
