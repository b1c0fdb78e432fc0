"""Each finding as a paragraph, with the stacks that show it."""

from instrumenter.reports.style import Style
from instrumenter.views.cells import printable, threads_text
from instrumenter.views.selection import Selection

REPLACES_TABLE = True
_FRAMES = 8
_INDENT = "  "


def draw(selection: Selection, style: Style) -> list[str]:
    readable = selection.profile.names.readable
    shown = None if len(selection.kept) == 1 else _FRAMES
    inner = style._replace(width=min(style.width, 120) - len(_INDENT))
    lines = []
    for row in selection.kept:
        finding = row["finding"]
        sentences = [finding.evidence, f"Cure: {finding.cure}"]
        if finding.threads:
            sentences.append(f"Threads: {threads_text(finding.threads, 8)}")
        jvm = f" in {row['jvm']}" if "jvm" in row else ""
        lines.append(style.warning(style.spell(printable(finding.kind + jvm))))
        lines += [_INDENT + line for text in sentences for line in inner.wrap(printable(text), "")]
        for stack in row["stacks"]:
            frames = [f"at {style.spell(printable(readable(frame)))}" for frame in stack[:shown]]
            if len(frames) < len(stack):
                frames.append(f"... {len(stack) - len(frames):,} more")
            lines += ["", *(2 * _INDENT + style.dim(frame) for frame in frames)]
        lines.append("")
    return lines[:-1]
