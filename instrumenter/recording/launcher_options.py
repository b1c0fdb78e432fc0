"""What the `java` launcher does to its options before the JVM sees them."""

import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence

from instrumenter.config.words import split_words
from instrumenter.errors import WrenchError

# The launcher of macOS takes this one. Elsewhere it goes to the JVM, which refuses it.
FIRST_THREAD = "-XstartOnFirstThread" if sys.platform == "darwin" else None

_CLASS_PATH = ("-cp", "-classpath", "--class-path", "-Djava.class.path")
TAKE_A_VALUE = (
    *("--add-exports", "--add-modules", "--add-opens", "--add-reads", "--enable-native-access"),
    *("--limit-modules", "--module-path", "--patch-module", "--upgrade-module-path", "-p"),
    *_CLASS_PATH,
)
_ALIASES = {
    "-noclassgc": "-Xnoclassgc",
    "-noverify": "-Xverify:none",
    "-verbosegc": "-verbose:gc",
    "-verify": "-Xverify:all",
    "-verifyremote": "-Xverify:remote",
}
_LAUNCHER_ONLY = re.compile(
    r"-server|-client|--?show-?version|-XshowSettings.*|-Xdiag|-splash:.*|-Xdock:.*"
)
# As in `java`, a comment swallows the word that it touches.
_ARGFILE_WORD = re.compile(
    r"""((?: "(?:\\\r?\n|\\.|[^"\n])*"? | '(?:\\\r?\n|\\.|[^'\n])*'? | [^\s"'\#] )*) (\#.*)?""",
    re.VERBOSE,
)
_ARGFILE_QUOTED = re.compile(r"""(["'])((?:\\\r?\n|\\.|(?!\1).)*)\1?""")
_ARGFILE_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "f": "\f"}


def jvm_options(written: Iterable[str]) -> list[str]:
    """JDK_JAVA_OPTIONS and then `written`, in the form that the JVM itself takes."""
    inherited = split_words(os.environ.get("JDK_JAVA_OPTIONS", ""), "JDK_JAVA_OPTIONS")
    own = list(_translate(written))
    for option in own:
        if option.partition("=")[0] in _CLASS_PATH:
            raise WrenchError(
                "the class path is no JVM option here. Use: wrench run --classpath PATH MAIN_CLASS"
            )
    return [
        each for each in _translate(inherited) if each.partition("=")[0] not in _CLASS_PATH
    ] + own


def split_command(words: Sequence[str]) -> tuple[list[str], list[str]]:
    """The words after `java`, as the JVM's options and what follows them."""
    with_value = {*TAKE_A_VALUE, "--source"} - {"-Djava.class.path"}
    at = 0
    while at < len(words) and words[at].startswith(("-", "@")):
        at += 2 if words[at] in with_value else 1
    return list(words[:at]), list(words[at:])


def main_stack_bytes(options: Iterable[str]) -> int | None:
    """The stack that -Xss asks for, which the JVM applies to every thread but its first."""
    sizes = [re.fullmatch(r"-Xss([0-9]+)([kmgt]?)", option, re.IGNORECASE) for option in options]
    last = next((size for size in reversed(sizes) if size), None)
    return last and int(last[1]) << 10 * " kmgt".index(last[2].lower() or " ")


def _translate(written: Iterable[str]) -> Iterator[str]:
    words = _expand_argfiles(written)
    for word in words:
        name, _, value = word.partition(" ")
        if name in TAKE_A_VALUE:
            value = value.strip() or next(words, "")
            if not value:
                raise WrenchError(f"the JVM option {name} lacks its value. Write {name}=VALUE.")
            yield f"{'--module-path' if name == '-p' else name}={value}"
        elif not word.startswith("-") or "\0" in word:
            raise WrenchError(
                f"{word!r} is no JVM option: those start with a dash, as in -J-Xmx2g. "
                "The application's arguments go after `--`."
            )
        elif re.match(r"-(mx|ms|ss)[0-9]", word):
            yield f"-X{word[1:]}"
        elif not _LAUNCHER_ONLY.fullmatch(word):
            yield _ALIASES.get(word, word)


def _expand_argfiles(words: Iterable[str]) -> Iterator[str]:
    for word in words:
        if word.startswith("@@"):
            yield word[1:]
        elif word.startswith("@"):
            yield from _read_argfile(word[1:])
        else:
            yield word


def _read_argfile(path: str) -> list[str]:
    try:
        with open(path, "rb") as file:
            words = _ARGFILE_WORD.findall(os.fsdecode(file.read()))
    except OSError as error:
        raise WrenchError(
            f"cannot read the argument file {path}: {error.strerror}. Check the path after `@`."
        ) from None
    return [_ARGFILE_QUOTED.sub(_unquote, word) for word, note in words if word and not note]


def _unquote(quoted: re.Match[str]) -> str:
    def unescape(escape: re.Match[str]) -> str:
        return _ARGFILE_ESCAPES.get(escape[1], escape[1] or "")

    return re.sub(r"\\(?:\r?\n\s*|(.))", unescape, quoted[2])
