"""Names that compilers and frameworks generate: made readable, or stable from run to run."""

import re
from functools import cached_property

from instrumenter.model import ProfileData

_GENERATED_CLASSES = (
    (r"\$\$Lambda(?:\$\d+)?(?:[/+.](?:0x[0-9a-f]+|\d+))*", "lambda"),
    (r"\$\$(?:\w+BySpringCGLIB|SpringCGLIB)\$\$[\w$]*", "Spring proxy"),
    (r"\$\$\w+ByGuice\$\$[\w$]*", "Guice proxy"),
    (r"\$\$\w+ByCGLIB\$\$[\w$]*", "CGLIB proxy"),
    (r"\$HibernateProxy(?:\$[\w$]*)?", "Hibernate proxy"),
    (r"\$MockitoMock\$[\w$]*", "Mockito mock"),
    (r"\$ByteBuddy\$[\w$]*", "Byte Buddy proxy"),
    (r"_\$\$_(?:jvst|javassist)[\w$]*", "Javassist proxy"),
    (r"(?<=\$Proxy)\d+", "JDK proxy"),
    (r"(?:(?<=GeneratedMethodAccessor)|(?<=ConstructorAccessor))\d+", "reflection"),
    (r"[/+]0x[0-9a-f]+(?:\.\d+\b)?", "generated"),
)
_LAMBDA_METHODS = (
    r"lambda\$(?P<outer>.+?)(?:\$[0-9a-f]{6,8})?\$(?P<number>\d+|\*)",  # javac
    r"(?P<outer>.+?)\$lambda[$-](?P<number>[\d$lambda-]+)",  # Kotlin
    r"\$anonfun\$(?P<outer>.+?)\$(?P<number>\d+(?:\$adapted)?)",  # Scala
)
_INITIALIZERS = {"new": "<init>", "static": "<clinit>"}
_CLOJURE_FUNCTION = r"(?:[\w.]+\.)?(?!package\$)[a-z]\w*\$[\w$]+"
_CLOJURE_WORDS = {
    "COLON": ":",
    "PLUS": "+",
    "GT": ">",
    "LT": "<",
    "EQ": "=",
    "TILDE": "~",
    "BANG": "!",
    "CIRCA": "@",
    "SHARP": "#",
    "SINGLEQUOTE": "'",
    "DOUBLEQUOTE": '"',
    "PERCENT": "%",
    "CARET": "^",
    "AMPERSAND": "&",
    "STAR": "*",
    "BAR": "|",
    "LBRACE": "{",
    "RBRACE": "}",
    "LBRACK": "[",
    "RBRACK": "]",
    "SLASH": "/",
    "BSLASH": "\\",
    "QMARK": "?",
    "DOT": ".",
}


class ReadableNames:
    """Rewrites the name of a class, method or frame as its author would recognise it."""

    def __init__(self, data: ProfileData) -> None:
        self._data = data
        self._known: dict[str, str] = {}

    def readable(self, name: str) -> str:
        if "$" not in name and "0x" not in name and "Accessor" not in name:
            return name
        if name not in self._known:
            self._known[name] = self._rewrite(name)
        return self._known[name]

    @cached_property
    def _has_clojure(self) -> bool:
        data = self._data
        return any((frame.file or "").endswith((".clj", ".cljc")) for frame in data.frames) or any(
            method.name == "invokeStatic" or method.class_name.startswith("clojure.")
            for method in data.methods
        )

    def _rewrite(self, name: str) -> str:
        owner, member, brackets = split_name(name)
        if re.fullmatch(_CLOJURE_FUNCTION, owner) and self._has_clojure:
            return f"{_demunge(owner)} {member}{brackets}".rstrip()
        label = ""
        for pattern, kind in _GENERATED_CLASSES:
            owner, found = re.subn(pattern, "", owner)
            if found:
                label = f" [{kind}]"
                break
        if lambda_name := _lambda(member):
            outer = _INITIALIZERS.get(lambda_name["outer"], lambda_name["outer"])
            member = f"{outer}/lambda#{lambda_name['number']}".removesuffix("#*")
        return f"{owner}{'.' if member else ''}{member}{brackets}{label}"


def split_name(name: str) -> tuple[str, str, str]:
    """`a.B.c(int)` is `a.B`, `c` and `(int)`. A class has only the first."""
    head, bracket, rest = name.partition("(")
    if not bracket or "." not in head:
        return name, "", ""
    owner, _, member = head.rpartition(".")
    return owner, member, bracket + rest


def generated_kind(class_name: str) -> str | None:
    """Such as `lambda` or `Spring proxy`, for a class that was generated at run time."""
    if "$" not in class_name and "0x" not in class_name and "Accessor" not in class_name:
        return None
    return next((kind for part, kind in _GENERATED_CLASSES if re.search(part, class_name)), None)


def stable_name(name: str) -> str:
    """A name without the counters and addresses that differ from one run or build to the next."""
    if "$" not in name and "0x" not in name and "Accessor" not in name:
        return name
    name = re.sub(r"jdk\.proxy\d+\.", "jdk.proxy.", name)
    for pattern, _ in _GENERATED_CLASSES:
        name = re.sub(pattern, _stem, name)
    name = re.sub(r"(?<=\$eval)\d+|(?<=\w__)\d+(?:__\d+)*", "0", name)  # Clojure
    owner, member, brackets = split_name(name)
    if lambda_name := _lambda(member):
        return f"{owner}.lambda${lambda_name['outer']}$*{brackets}"
    return name


def _stem(generated: re.Match[str]) -> str:
    stem = re.match(r"_?\$+_?(?:jvst|[A-Za-z]+)\$*", generated[0])
    if stem is None:
        return "0" if generated[0].isdigit() else "/0x0"
    return "$$Lambda" if stem[0].startswith("$$Lambda") else stem[0]


def _lambda(member: str) -> re.Match[str] | None:
    matches = (re.fullmatch(pattern, member) for pattern in _LAMBDA_METHODS)
    return next(filter(None, matches), None) if "$" in member else None


def _demunge(name: str) -> str:
    name = re.sub(f"_({'|'.join(_CLOJURE_WORDS)})_", lambda word: _CLOJURE_WORDS[word[1]], name)
    return name.replace("_", "-").replace("$", "/")
