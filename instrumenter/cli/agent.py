"""`wrench agent`."""

import os
import re
import shlex
import shutil
import zipfile
from pathlib import Path
from typing import Annotated

import typer

from instrumenter.cli import options
from instrumenter.cli.messages import announce_pauses, say
from instrumenter.config import Config, load_config
from instrumenter.errors import WrenchError
from instrumenter.recording import portable_flags
from instrumenter.recording.agent_jar import AGENT_JAR, agent_jar
from instrumenter.recording.agent_options import agent_options, javaagent_flag


def command(
    config: options.ConfigFile = None,
    output: Annotated[
        str | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FOLDER",
            help="Gets a profile for each JVM. Default: the JVM's working folder.",
        ),
    ] = None,
    include: options.Include = None,
    exclude: options.Exclude = None,
    mode: options.Mode = None,
    delay: options.Delay = None,
    duration: options.Duration = None,
    sampler: options.Sampler = None,
    budget: options.Budget = None,
    heap: options.Heap = False,
    quiet: options.Quiet = False,
    jvm_flags: Annotated[
        bool,
        typer.Option(
            "--jvm-flags", help="Add the flags that make samples exact, and the config's own."
        ),
    ] = False,
    write_jar: Annotated[
        str | None,
        typer.Option(
            "--write-jar", metavar="PATH", help="Copy the agent there, and name the copy."
        ),
    ] = None,
    jar_at: Annotated[
        str | None,
        typer.Option("--jar-at", metavar="PATH", help="Where the target machine has the agent."),
    ] = None,
    spark: Annotated[
        bool, typer.Option("--spark", help="Print options for spark-submit instead.")
    ] = False,
) -> None:
    """Print the -javaagent flag, for a JVM that something else starts.

    The flag holds the whole config, so the target machine needs only the agent's jar.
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
    )
    announce_pauses(settings.heap)
    portable_flags.check_patterns_if_possible(settings)
    local_jar = _write_jar(write_jar) if write_jar else agent_jar()
    jar = jar_at or str(local_jar)
    if spark:
        print(shlex.join(_spark_submit_words(settings, jar, output or ".", jvm_flags)))
    else:
        flags = portable_flags.portable_flags(settings) if jvm_flags else []
        folder = {"folder": output} if output else {}
        flag = javaagent_flag(jar, agent_options(settings, **folder))
        print(portable_flags.quoted_for_jvm([*flags, flag]) if jvm_flags else flag)
    if write_jar and not quiet:
        say(f"Wrote {local_jar}.")
    if settings.jvm_options and not jvm_flags:
        say("warning: the config's jvm_options are left out. --jvm-flags adds them.")
    if re.search(r"\s", jar) and not (jvm_flags or spark):
        say("warning: the jar's path holds a space, so put the flag in double quotes.")


def _spark_submit_words(config: Config, jar: str, folder: str, jvm_flags: bool) -> list[str]:
    settings = portable_flags.spark_settings(agent_options(config), folder)
    if jvm_flags:
        settings |= portable_flags.spark_jvm_settings(config)
    pairs = (("--conf", f"{key}={value}") for key, value in settings.items())
    return ["--jars", jar, *(word for pair in pairs for word in pair)]


def _write_jar(requested: str) -> Path:
    target = Path(requested).absolute()
    if target.is_dir() or requested.endswith(("/", os.sep)):
        target /= AGENT_JAR
    source = agent_jar()
    try:
        if target.exists() and not _is_agent(target):
            raise WrenchError(
                f"{target} exists and is not wrench's agent, so it stays. "
                "Give --write-jar another path."
            )
        target.parent.mkdir(parents=True, exist_ok=True)
        # A running JVM may have the old jar open, and would crash if its bytes changed.
        draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
        try:
            shutil.copyfile(source, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise WrenchError(
            f"cannot write {target}: {error.strerror}. Give --write-jar a writable path."
        ) from None
    return target


def _is_agent(path: Path) -> bool:
    if not (path.is_file() and zipfile.is_zipfile(path)):
        return False
    with zipfile.ZipFile(path) as jar:
        return "wrench/agent/Agent.class" in jar.namelist()
