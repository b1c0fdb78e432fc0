"""Command lines that put a program under wrench or another profiler, and a stopwatch for them."""

import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from xml.sax.saxutils import escape

from tests.support import WRENCH, all_jdks, environment, maven_jar
from tests.support.async_profiler import async_profiler_library
from tests.support.cache import scratch_folder

JDK = max(all_jdks(), key=lambda each: each.major)
_EXACT_FRAMES = ["-XX:+UnlockDiagnosticVMOptions", "-XX:+DebugNonSafepoints"]


@dataclass
class Measurement:
    seconds: float
    peak_bytes: int
    stdout: str


def java(arguments, *options):
    return [JDK.tool("java"), *options, *arguments]


def wrench(program, args, include, *options):
    patterns = [word for pattern in include for word in ("--include", pattern)]
    command = [*WRENCH, "run", *program.wrench_arguments, "--java-home", JDK.home]
    return [*command, *patterns, *options, "--", *args]


def flight_recorder(arguments, event, settings, output):
    values = "".join(
        f'<setting name="{name}">{escape(value)}</setting>'
        for name, value in {"enabled": "true", **settings}.items()
    )
    file = scratch_folder() / "settings.jfc"
    file.write_text(
        f'<configuration version="2.0"><event name="{event}">{values}</event></configuration>'
    )
    return java(
        arguments,
        *_EXACT_FRAMES,
        "-Xlog:jfr+startup=off",
        "-XX:FlightRecorderOptions=stackdepth=256",
        f"-XX:StartFlightRecording=settings={file},filename={output}",
    )


def jacoco(arguments, include):
    jar = maven_jar("org.jacoco:org.jacoco.agent:0.8.14:runtime")
    globs = ":".join(pattern.replace(".*", "*").replace("\\.", ".") for pattern in include)
    return java(arguments, f"-javaagent:{jar}=includes={globs},inclnolocationclasses=true")


def async_profiler(arguments, options):
    library = async_profiler_library()
    return java(arguments, *_EXACT_FRAMES, f"-agentpath:{library}=start,quiet,{options}")


def measure(command):
    """Wall time, and the peak of the memory of the process and its children together."""
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as errors:
        start, peak = time.perf_counter(), 0
        words = [str(word) for word in command]
        process = subprocess.Popen(
            words, stdout=out, stderr=errors, cwd=scratch_folder(), env=environment()
        )
        while process.poll() is None:
            peak = max(peak, _resident_bytes(process.pid))
            time.sleep(0.02)
        seconds = time.perf_counter() - start
        out.seek(0)
        errors.seek(0)
        assert process.returncode == 0, f"{words} failed:\n{errors.read()}"
        return Measurement(seconds, peak, out.read())


def _resident_bytes(pid):
    """0 where there is no /proc, or once the process has gone."""
    try:
        pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    except OSError:
        return 0
    return pages * 4096 + sum(map(_resident_bytes, children))
