"""The program to profile, as `java -jar` or `java -cp` would name it."""

import os
import re
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass

from instrumenter.errors import WrenchError

PathLike = str | os.PathLike[str]
ClassPath = PathLike | Sequence[PathLike] | None
_CLASS_PATH_FORM = "--classpath PATH MAIN_CLASS"


@dataclass(frozen=True)
class Application:
    """`target` is the jar if `is_jar`, else the main class."""

    target: str
    is_jar: bool
    class_path: tuple[str, ...]

    @property
    def name(self) -> str:
        if self.is_jar:
            return os.path.splitext(os.path.basename(self.target))[0]
        return re.split(r"[./]", self.target)[-1]

    @property
    def arguments(self) -> list[str]:
        """The words that name this application on wrench's command line."""
        if self.is_jar:
            return [self.target]
        return ["--classpath", os.pathsep.join(self.class_path), self.target]


def find_application(
    target: PathLike, class_path: ClassPath = None, *, runnable: bool = True
) -> Application:
    """A jar that is not `runnable` may lack a main class."""
    name = os.fspath(target)
    looks_like_a_jar = name.lower().endswith((".jar", ".war"))
    if name.endswith((".java", ".class")):
        raise WrenchError(
            f"{name} is neither a jar nor the name of a class. "
            f"Name the compiled classes' folder and the main class: {_CLASS_PATH_FORM}"
        )
    if class_path is None and (looks_like_a_jar or os.path.isfile(name) or os.sep in name):
        _check_jar(name, runnable)
        return Application(name, True, (name,))
    if looks_like_a_jar:
        raise WrenchError(
            f"--classpath goes with a main class, and {name} is a jar. "
            f"Give the jar alone, or add it to the path: {_CLASS_PATH_FORM}"
        )
    if class_path is None:
        class_path = os.environ.get("CLASSPATH") or "."
    parts = [class_path] if isinstance(class_path, str | os.PathLike) else class_path
    entries = [entry for part in parts for entry in os.fspath(part).split(os.pathsep)]
    return Application(name, False, tuple(path for each in entries for path in _expand(each)))


def read_manifest(jar: zipfile.ZipFile) -> dict[str, str]:
    """The main attributes, with their names in lower case."""
    names = [name for name in jar.namelist() if name.upper() == "META-INF/MANIFEST.MF"]
    content = re.sub(rb"\r\n?", b"\n", jar.read(names[-1])) if names else b""
    main_section = content.replace(b"\n ", b"").partition(b"\n\n")[0].decode(errors="replace")
    pairs = (line.partition(":") for line in main_section.split("\n"))
    return {name.lower(): value.strip() for name, _, value in pairs}


def _check_jar(path: str, runnable: bool) -> None:
    try:
        with zipfile.ZipFile(path) as jar:
            manifest = read_manifest(jar)
    except OSError as error:
        raise WrenchError(
            f"cannot open the jar {path}: {error.strerror}. "
            f"Check the path, or name a main class: {_CLASS_PATH_FORM}"
        ) from None
    except Exception as error:  # zipfile raises many kinds on a damaged file
        raise WrenchError(f"{path} is no jar, or is damaged ({error}). Build it again.") from None
    if runnable and not manifest.get("main-class"):
        raise WrenchError(
            f"the manifest of {path} has no Main-Class. Name one: --classpath {path} MAIN_CLASS"
        )


def _expand(entry: str) -> list[str]:
    """`lib/*` stands for the jars in lib, in the order in which the file system lists them."""
    folder = entry.removesuffix("*")
    if os.path.basename(entry) != "*" or not os.path.isdir(folder or "."):
        return [entry]
    jars = [name for name in os.listdir(folder or ".") if name.endswith((".jar", ".JAR"))]
    return [folder + name for name in jars] or [entry]
