"""async-profiler as a user would have it, apart from the agent's copy."""

import platform
import sys
import zipfile

from tests.support.cache import cached_folder
from tests.support.maven import maven_jar


def async_profiler_library():
    jar = maven_jar("tools.profiler:async-profiler:4.6")
    folder = cached_folder("async-profiler", jar.name, zipfile.ZipFile(jar).extractall)
    processor = "x64" if platform.machine() == "x86_64" else "arm64"
    system = "macos" if sys.platform == "darwin" else f"linux-{processor}"
    return folder / system / "libasyncProfiler.so"
