"""`wrench init`."""

import re
import shlex
import sys
from collections import Counter
from typing import Annotated

import typer

from instrumenter.cli import options
from instrumenter.config.template import starting_config
from instrumenter.errors import WrenchError
from instrumenter.recording.application import find_application
from instrumenter.recording.class_files import class_files
from instrumenter.recording.discovery import find_jvm
from instrumenter.recording.dry_run import own_patterns
from instrumenter.recording.refusals import require_main_class

_LIBRARIES_OFFERED = 8


def command(
    target: options.Target,
    classpath: options.ClassPath = None,
    output: Annotated[
        str, typer.Option("--output", "-o", metavar="FILE", help="The config; - prints it.")
    ] = "profile.yaml",
    force: Annotated[bool, typer.Option("--force", help="Replace an existing file.")] = False,
    java_home: options.JavaHome = None,
) -> None:
    """Write a commented starting config for an application."""
    if output.endswith((".wrench", ".jar")):
        raise WrenchError(f"{output} is no name for a config. Give -o one that ends in .yaml.")
    application = find_application(target, classpath, runnable=False)
    classes = [file.name for file in class_files(application)]
    require_main_class(application, classes)
    include = own_patterns(application, find_jvm(java_home))
    run = shlex.join(["wrench", "run", *application.arguments, "--config"])
    run += " FILE" if output == "-" else f" {shlex.quote(output)}"
    text = starting_config(run, include, _other_packages(classes, include))
    if output == "-":
        sys.stdout.write(text)
        return
    try:
        with open(output, "w" if force else "x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise WrenchError(f"{output} exists. Give -o another name, or add --force.") from None
    except OSError as error:
        raise WrenchError(f"cannot write {output}: {error.strerror}. Change -o.") from None
    print(f"Wrote {output}. Next:\n  {run}", file=sys.stderr)


def _other_packages(classes: list[str], include: list[str]) -> dict[str, int]:
    # The agent's own choices use only syntax on which Python and Java agree.
    own = re.compile("|".join(include))
    packages = Counter(
        ".".join(name.split(".")[:-1][:3]) for name in classes if not own.fullmatch(name)
    )
    roots: Counter[str] = Counter()
    for package in sorted(packages):
        root = next((each for each in roots if package.startswith(f"{each}.")), package)
        roots[root] += packages[package]
    return {
        re.escape(f"{root}.") + ".*" if root else "[^.]+": count
        for root, count in roots.most_common(_LIBRARIES_OFFERED)
    }
