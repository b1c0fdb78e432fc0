"""`wrench suggest`."""

import itertools
import re
import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from instrumenter.cli.messages import say
from instrumenter.config.template import quoted
from instrumenter.errors import WrenchError

if TYPE_CHECKING:
    from instrumenter.analysis.suggestion import Suggestion


def command(
    profile: Annotated[Path, typer.Argument(metavar="PROFILE", help="A .wrench or .jfr file.")],
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="The config; - prints it. By default a new next.yaml.",
        ),
    ] = None,
) -> None:
    """Write the next, narrower config.

    It holds the expensive branch without its hot trivial methods.
    """
    from instrumenter.analysis.suggestion import suggest
    from instrumenter.loading import load
    from instrumenter.views.cells import printable

    suggestion = suggest(load(profile))
    if suggestion is None:
        raise WrenchError(
            f"{profile} has no times to go by. Record with mode adaptive, exact or sample, and "
            "with an include that matches methods that run."
        )
    headline = (
        f"Centred on {printable(suggestion.branch)}, which took about {suggestion.percent:.0f}% "
        f"of the {suggestion.metric}."
    )
    text = _config(headline, suggestion)
    if str(output) == "-":
        sys.stdout.write(text)
        return
    output = output or _unused_name()
    if output.suffix == ".wrench":
        raise WrenchError(f"{output} is a profile's name. Give -o one that ends in .yaml.")
    try:
        output.write_text(text, encoding="utf-8")
    except OSError as error:
        raise WrenchError(f"cannot write {output}: {error.strerror}. Change -o.") from None
    say(f"Wrote {output}. {headline}")
    say(f"Next: run the application again with --config {shlex.quote(str(output))}")


def _unused_name() -> Path:
    numbered = (f"next-{number}.yaml" for number in itertools.count(2))
    names = map(Path, itertools.chain(["next.yaml"], numbered))
    return next(name for name in names if not name.exists())


def _config(headline: str, suggestion: "Suggestion") -> str:
    lines = [f"# {headline}", "match: method", "include:"]
    lines += [f"  - {_pattern(method)}" for method in suggestion.include]
    if suggestion.exclude:
        lines += [
            "# Too hot and too small to time. Their time counts for their callers.",
            "exclude:",
        ]
        lines += [
            f"  - {_pattern(method)}  # {calls:,} calls"
            for method, calls in suggestion.exclude.items()
        ]
    return "\n".join(lines) + "\n"


def _pattern(name: str) -> str:
    """A Java regex for exactly this name, in YAML's single quotes."""
    return quoted(re.sub(r"[.$^*+?()\[\]{}|\\]", r"\\\g<0>", name))
