"""The classes of an application: in folders, jars, nested jars and a manifest's Class-Path."""

import functools
import io
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from instrumenter.errors import WrenchError
from instrumenter.recording.application import Application, read_manifest

_ANY_JAVA = 1000
_DEEPEST_NESTING = 3
_LARGEST_ENTRY_BYTES = 1 << 30
_CLASS_ROOT = re.compile(r"^(?:(?:BOOT|WEB)-INF/classes/)?(?:META-INF/versions/(\d+)/)?")
_DAMAGE = (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error)


class ClassFile(NamedTuple):
    """`read` works until the iteration moves on."""

    name: str
    read: Callable[[], bytes]


def class_files(application: Application, java: int = _ANY_JAVA) -> Iterator[ClassFile]:
    """Each class once, as this version of Java would find it. What it passes over is left out."""
    seen = {"module-info"}
    visited: set[str] = set()
    for entry in application.class_path:
        for file in _in_entry(Path(entry), visited, java):
            if file.name not in seen and not file.name.endswith("package-info"):
                seen.add(file.name)
                yield file


def _in_entry(entry: Path, visited: set[str], java: int) -> Iterator[ClassFile]:
    if os.path.realpath(entry) in visited:
        return
    visited.add(os.path.realpath(entry))
    if entry.is_dir():
        yield from _in_folder(entry)
    elif zipfile.is_zipfile(entry):
        try:
            with zipfile.ZipFile(entry) as jar:
                yield from _in_jar(jar, str(entry), 0, java)
                linked = read_manifest(jar).get("class-path", "").split()
        except _DAMAGE as error:
            raise _damaged(str(entry), error) from None
        for url in linked:
            yield from _in_entry(entry.parent / unquote(url.removeprefix("file:")), visited, java)


def _in_folder(root: Path) -> Iterator[ClassFile]:
    for folder, subfolders, files in os.walk(root):
        subfolders[:] = sorted(name for name in subfolders if "." not in name)  # no package has one
        for path in (Path(folder, name) for name in sorted(files) if name.endswith(".class")):
            name = _class_name(path.relative_to(root).as_posix())
            yield ClassFile(name, functools.partial(_read_file, path))


def _read_file(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise _damaged(str(path), error.strerror) from None


def _in_jar(jar: zipfile.ZipFile, place: str, depth: int, java: int) -> Iterator[ClassFile]:
    newest = java if read_manifest(jar).get("multi-release", "").lower() == "true" else 0
    usable = (item for item in jar.infolist() if _release(item) <= newest)
    for item in sorted(usable, key=_release, reverse=True):
        read = functools.partial(_read, jar, item, place)
        if item.filename.endswith(".class"):
            yield ClassFile(_class_name(item.filename), read)
        elif item.filename.endswith(".jar") and depth < _DEEPEST_NESTING:
            content = io.BytesIO(read())
            if zipfile.is_zipfile(content):
                with zipfile.ZipFile(content) as nested:
                    yield from _in_jar(nested, f"{place}!{item.filename}", depth + 1, java)


def _release(item: zipfile.ZipInfo) -> int:
    """The least Java that takes the entry of a multi-release jar, or 0."""
    root = _CLASS_ROOT.match(item.filename)
    return int(root[1]) if root and root[1] else 0


def _read(jar: zipfile.ZipFile, item: zipfile.ZipInfo, place: str) -> bytes:
    if item.file_size > _LARGEST_ENTRY_BYTES:
        raise _damaged(place, "an entry is larger than 1 GB")
    try:
        return jar.read(item)
    except _DAMAGE as error:
        raise _damaged(place, error) from None


def _class_name(path: str) -> str:
    return _CLASS_ROOT.sub("", path).removesuffix(".class").replace("/", ".")


def _damaged(place: str, cause: object) -> WrenchError:
    return WrenchError(f"cannot read {place} ({cause}). Build or fetch it again.")
