"""Class-data archives and AOT caches, which a JVM with an agent refuses to write or warns about."""

import re
from collections.abc import Iterable, Mapping

_VARIABLES = ("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS")
_OPTION = re.compile(
    r"-Xshare:on|-XX:\+(?:AutoCreateSharedArchive|RecordDynamicDumpInfo)"
    r"|-XX:(?:ArchiveClassesAtExit|SharedArchiveFile|AOT(?:Cache|CacheOutput|Configuration|Mode))="
)
_WRITES_AT_EXIT = re.compile(
    r"-XX:(?:\+AutoCreateSharedArchive|ArchiveClassesAtExit|AOTCacheOutput|AOTMode=record)"
)
_WORD = re.compile(r"""(?:"[^"]*"|'[^']*'|\S)+""")


def option_that_writes_archive(options: str) -> str | None:
    found = _WRITES_AT_EXIT.search(options)
    return found[0] if found else None


def without_archives(options: Iterable[str]) -> list[str]:
    return [option for option in options if not _OPTION.match(option)]


def environment_without_archives(environment: Mapping[str, str]) -> dict[str, str]:
    def keep(word: re.Match[str]) -> str:
        return "" if _OPTION.match(word[0].lstrip("\"'")) else word[0]

    return {
        name: _WORD.sub(keep, value) if name in _VARIABLES else value
        for name, value in environment.items()
    }


def archive_warning(options: Iterable[str], environment: Mapping[str, str]) -> str | None:
    """Names what the two functions above leave out, if anything."""
    inherited = (word for name in _VARIABLES for word in _WORD.findall(environment.get(name, "")))
    found = (_OPTION.match(word.lstrip("\"'")) for word in (*options, *inherited))
    names = dict.fromkeys(each[0].rstrip("=") for each in found if each)
    if not names:
        return None
    return (
        f"left out {', '.join(names)}: a JVM with an agent writes no archive, and may "
        "refuse to read one. The application starts more slowly than with it."
    )
