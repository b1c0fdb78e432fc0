"""What was recorded, and under which config."""

from collections.abc import Iterator

from instrumenter.analysis.core import Analysis
from instrumenter.model.units import format_bytes
from instrumenter.reports.html.tables import Json
from instrumenter.views.cells import printable

_CONFIG_KEYS = (
    "mode budget sampler match include exclude stack_depth interval threads gc locks requests sql "
    "entry_points survivors heap delay duration"
)


def described(profile: Analysis) -> list[Json]:
    """For each JVM, its label and pairs of words."""
    return [
        {
            "jvm": printable(profile.jvm_label(jvm)),
            "facts": [(key, printable(str(value))) for key, value in _facts(profile, jvm) if value],
        }
        for jvm in profile.jvms
    ]


def chips(profile: Analysis) -> list[str]:
    """A few words for the page's header."""
    versions = {str(each["jvm"].get("version") or "") for each in profile.recordings} - {""}
    java = "Java " + ", ".join(sorted({version.partition("-")[0] for version in versions})[:3])
    jvms = f"{len(profile.jvms):,} JVMs" if len(profile.jvms) > 1 else ""
    words = jvms, f"mode {', '.join(sorted(profile.modes))}", java if versions else ""
    return [printable(word) for word in words if word]


def _facts(profile: Analysis, index: int) -> Iterator[tuple[str, object]]:
    recording = profile.data.recordings[index]
    jvm, memory = recording["jvm"], recording["memory"]
    yield "JVM", " ".join(str(jvm[key]) for key in ("name", "version") if jvm.get(key))
    yield "CPUs", recording["cpus"]
    for label, size in (
        ("heap limit", jvm.get("max_heap_bytes")),
        ("agent's memory", memory.get("used_bytes")),
    ):
        yield label, isinstance(size, int) and format_bytes(size)
    yield "origin", recording["origin"]
    for key in _CONFIG_KEYS.split():
        value = recording["config"].get(key)
        value = "off" if value is False else "on" if value is True else value
        yield key, ", ".join(map(str, value)) if isinstance(value, list) else value
