"""`wrench check`."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Annotated

import typer

from instrumenter.analysis.near_misses import nearest, own_packages_hint, package_hint
from instrumenter.cli import options
from instrumenter.config import Config, load_config
from instrumenter.model import Method, method_name
from instrumenter.model.units import counted
from instrumenter.recording.application import find_application
from instrumenter.recording.discovery import find_jvm
from instrumenter.recording.dry_run import (
    DryRun,
    MatchedMethod,
    PatternResult,
    dry_run,
    own_patterns,
)
from instrumenter.recording.refusals import require_main_class
from instrumenter.views.cells import printable

_PACKAGES_SHOWN = 15
_METHODS_SHOWN = 20
_SKIPS_SHOWN = 3


def command(
    target: options.Target,
    classpath: options.ClassPath = None,
    config: options.ConfigFile = None,
    include: options.Include = None,
    exclude: options.Exclude = None,
    everything: Annotated[bool, typer.Option("--all", help="List every method.")] = False,
    java_home: options.JavaHome = None,
) -> None:
    """Show what a config matches, and what would be skipped and why. Nothing is run."""
    settings = load_config(config, include=include, exclude=exclude)
    application = find_application(target, classpath, runnable=False)
    jvm = find_jvm(java_home)
    result = dry_run(application, settings, jvm)
    all_match = all(each.matches for each in result.includes)
    own = [] if all_match else own_patterns(application, jvm)
    require_main_class(application, result.classes)
    run = ["wrench", "run", *application.arguments, *(["--config", config] if config else [])]
    for option, patterns in (("--include", include), ("--exclude", exclude)):
        run += [word for pattern in patterns or [] for word in (option, pattern)]
    sections = [
        [f"Read {counted(len(result.classes), 'class', 'classes')}."],
        list(_patterns(result, settings, own)),
        list(_instrumented(result, settings, everything)),
        list(_skipped(result, everything)),
        [f"Next: {shlex.join(run)}"] if result.methods else [],
    ]
    print("\n\n".join("\n".join(map(printable, lines)) for lines in sections if lines))


def _patterns(result: DryRun, config: Config, own: list[str]) -> Iterator[str]:
    by_method = config.match == "method"
    if not config.include:
        yield (
            "With no include, wrench chose the application's own packages."
            if result.includes
            else "The main class is a tool's, or there is none. Name packages with --include."
        )
    nouns = ("method", "methods") if by_method else ("class", "classes")
    for key, patterns in (("include", result.includes), ("exclude", result.excludes)):
        for each in patterns:
            if each.abandoned_at:
                yield f"{key} '{each.pattern}' backtracks too long on {each.abandoned_at}."
                yield "  The agent would give it up there. Simplify its nested repeats."
            elif each.matches:
                yield f"{key} '{each.pattern}' matches {counted(each.matches, *nouns)}."
            elif key == "exclude":
                yield f"exclude '{each.pattern}' removes nothing."
            else:
                yield f"include '{each.pattern}' matches nothing."
                yield f"  {_hint(each, result.names, 'class' if by_method else 'method')}"
                if hint := package_hint(each.pattern, result.names) or own_packages_hint(own):
                    yield f"  {hint}"


def _hint(result: PatternResult, names: list[str], other_setting: str) -> str:
    if result.other_match:
        return f"It would match {result.other_match} under `match: {other_setting}`."
    if close := nearest(result.pattern, names):
        return f"It must match a whole name. The nearest: {', '.join(close)}."
    return "No name is like it. Only classes that are generated or fetched later could match."


def _instrumented(result: DryRun, config: Config, everything: bool) -> Iterator[str]:
    methods = [method for method in result.methods if not method.reason]
    classes = counted(len({method.owner for method in methods}), "class", "classes")
    yield f"Would instrument {counted(len(methods), 'method')} in {classes}."
    if everything or len(methods) <= _METHODS_SHOWN:
        yield from (f"  {name}" for name in sorted(map(_name, methods)))
    else:
        packages = Counter(method.owner.rpartition(".")[0] for method in methods)
        for package, count in packages.most_common(_PACKAGES_SHOWN):
            yield f"{count:>9,}  {package or '(default package)'}"
        if len(packages) > _PACKAGES_SHOWN:
            yield f"  ... and {counted(len(packages) - _PACKAGES_SHOWN, 'more package')}"
        yield "--all lists every method."
    if config.mode in ("sample", "off"):
        yield f"But `mode: {config.mode}` rewrites no class."


def _skipped(result: DryRun, everything: bool) -> Iterator[str]:
    by_reason = defaultdict(list)
    for method in result.methods:
        if method.reason:
            by_reason[method.reason].append(_name(method))
    for reason, names in sorted(by_reason.items(), key=lambda pair: -len(pair[1])):
        shown = sorted(names)[: None if everything else _SKIPS_SHOWN]
        yield f"Would skip {len(names):,}: {reason}"
        yield from (f"  {name}" for name in shown)
        if len(shown) < len(names):
            yield f"  ... and {len(names) - len(shown):,} more"


def _name(method: MatchedMethod) -> str:
    return method_name(Method(method.owner, method.name, method.descriptor))
