"""The options that the recording commands share."""

import sys
from typing import Annotated

from typer import Argument, Option

_REPORT_ENDINGS = (".html", ".htm", ".csv", ".tsv", ".md", ".txt", ".svg")


def _warn_of_a_report_name(output: str | None) -> str | None:
    if output and output.lower().endswith(_REPORT_ENDINGS):
        print(
            "wrench: warning: -o names the profile, which is not a report whatever its ending. "
            "Record to app.wrench, then: wrench report app.wrench -o app.html",
            file=sys.stderr,
        )
    return output


Target = Annotated[
    str,
    Argument(metavar="APP.jar|MAIN_CLASS", help="A jar, or a main class on --classpath."),
]
ClassPath = Annotated[
    str | None,
    Option("--classpath", "--class-path", "-cp", metavar="PATH", help="As for `java -cp`."),
]
ConfigFile = Annotated[
    str | None,
    Option("--config", "-c", metavar="FILE", help="A YAML config; `wrench init` writes one."),
]
Output = Annotated[
    str | None,
    Option(
        "--output",
        "-o",
        metavar="PATH",
        help="The profile. Default: a new, dated file here.",
        callback=_warn_of_a_report_name,
    ),
]
Include = Annotated[
    list[str] | None,
    Option(
        "--include",
        metavar="REGEX",
        help="Classes to profile, in place of the config's; repeatable. "
        "Default: the application's own packages.",
    ),
]
Exclude = Annotated[
    list[str] | None,
    Option("--exclude", metavar="REGEX", help="Classes to leave out as well; repeatable."),
]
Mode = Annotated[
    str | None,
    Option("--mode", metavar="MODE", help="adaptive (default), exact, count, sample or off."),
]
Sampler = Annotated[
    str | None,
    Option("--sampler", metavar="NAME", help="auto (default), async-profiler or jfr."),
]
Budget = Annotated[
    str | None,
    Option("--budget", metavar="PERCENT", help="What timed calls may cost; 2% by default."),
]
Heap = Annotated[
    bool,
    Option("--heap", help="Also find what holds the survivors. This pauses the application."),
]
Delay = Annotated[
    str | None,
    Option("--delay", metavar="TIME", help="Start recording after this long, such as 20s."),
]
Duration = Annotated[
    str | None,
    Option("--duration", metavar="TIME", help="Record this long; the application goes on."),
]
Quiet = Annotated[bool, Option("--quiet", "-q", help="Print only warnings and errors.")]
Live = Annotated[bool, Option("--live", help="Watch and steer the recording in the terminal.")]
JvmOptions = Annotated[
    list[str] | None,
    Option("--jvm-option", "-J", metavar="OPTION", help="Such as -J-Xmx2g; repeatable."),
]
JavaHome = Annotated[
    str | None,
    Option("--java-home", metavar="DIR", help="The JVM. Default: JAVA_HOME, else `java` on PATH."),
]
