"""Splitting a line of JVM options as `java` splits JDK_JAVA_OPTIONS."""

import shlex

from instrumenter.errors import WrenchError


def split_words(text: str, place: str) -> list[str]:
    """Quotes group words; a backslash is an ordinary character, as Windows paths need."""
    lexer = shlex.shlex(text, posix=True)
    lexer.whitespace_split = True
    lexer.commenters = lexer.escape = ""
    try:
        return list(lexer)
    except ValueError:
        raise WrenchError(f"{place}: a quote is never closed in {text!r}. Close it.") from None
