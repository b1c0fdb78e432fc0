"""The call tree of the included methods, built from the stacks in one pass with no recursion."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.frames import is_plumbing, shown_stacks
from instrumenter.analysis.time.figures import Subject
from instrumenter.analysis.time.sites import site_figures
from instrumenter.analysis.time.stack_index import stack_index
from instrumenter.analysis.time.tree import shown_times
from instrumenter.analysis.totals import plus
from instrumenter.model import OUTSIDE, UNSAMPLED

_SELF_TIMES = frozenset({"self_wall_ns", "self_cpu_ns", "wall_ns", "cpu_ns"})
_TOTALS = frozenset({"wall_ns", "cpu_ns"})


@dataclass(slots=True)
class Node:
    """A method on one path. Its totals are its own time and that of the nodes below it."""

    key: Subject
    calls: int | None = None
    wall_ns: int | None = None
    self_wall_ns: int | None = None
    cpu_ns: int | None = None
    self_cpu_ns: int | None = None
    estimated: frozenset[str] = frozenset()
    children: list["Node"] = field(default_factory=list)


def call_tree(
    profile: Analysis, threads: set[int], frames: str = "included", *, joined: bool = False
) -> Node:
    """A nameless root whose children are the outermost methods on `threads`.

    If `joined`, handed-off work hangs below the call that submitted it.
    """
    plain = frames == "included"
    if plain:
        index = stack_index(profile)
        paths, path_of_stack = index.joined if joined else (index.paths, index.path_of)
    else:
        shown = shown_stacks(profile, frames)
        paths, path_of_stack = shown.joined if joined else shown.paths
    nodes = {0: Node("")}

    def node_at(stack: int | None, subject: Subject | None) -> Node:
        """With no subject, the node of the stack's last frame."""
        key = profile.same_method[subject] if isinstance(subject, int) else subject
        if stack is not None:
            path = path_of_stack[stack]
        else:
            path = paths.child(0, UNSAMPLED) if isinstance(key, int) else 0
        if (key is not None and paths.steps[path][1] != key) or not path:
            path = paths.child(path, OUTSIDE if key is None else key)
        missing = path
        while missing not in nodes:
            parent, name = paths.steps[missing]
            nodes[missing] = Node(name)
            missing = parent
        return nodes[path]

    methods = profile.data.methods
    for site in site_figures(profile):
        is_hidden = frames == "folded" and is_plumbing(methods[site.method].class_name)
        if site.thread in threads and not is_hidden:
            node = node_at(site.stack, site.method)
            node.calls = plus(node.calls, site.calls)
            if "calls" in site.estimated:
                node.estimated |= {"calls"}
    for time in shown_times(profile, frames):
        if time.thread in threads:
            node = node_at(time.stack, time.subject if plain else time.marker)
            if time.estimated or not plain:
                node.estimated |= _SELF_TIMES
            elif node.self_wall_ns is not None and (node.cpu_ns is None) != (time.cpu_ns is None):
                node.estimated |= {"self_cpu_ns", "cpu_ns"}
            node.wall_ns = node.self_wall_ns = plus(node.self_wall_ns, time.wall_ns)
            node.cpu_ns = node.self_cpu_ns = plus(node.self_cpu_ns, time.cpu_ns)
    for path in sorted(nodes, reverse=True)[:-1]:
        _add_child(nodes[paths.steps[path][0]], nodes[path])
    return nodes[0]


def walk(root: Node, least_ns: int = 0) -> Iterator[tuple[int, Node]]:
    """Every node below `root` with its depth, depth first, but for branches under `least_ns`."""
    pending = [(0, child) for child in root.children]
    while pending:
        depth, node = pending.pop()
        if least_ns and (node.wall_ns or 0) < least_ns:
            continue
        yield depth, node
        for child in node.children:
            pending.append((depth + 1, child))


def outermost(root: Node, group_of: Callable[[Subject], str]) -> dict[str, list[Node]]:
    """For each group of methods, its nodes that have no caller in the same group."""
    found: dict[str, list[Node]] = {}
    path: list[str] = []
    open_calls: Counter[str] = Counter()
    for depth, node in walk(root):
        while len(path) > depth:
            open_calls[path.pop()] -= 1
        group = group_of(node.key)
        if not open_calls[group]:
            found.setdefault(group, []).append(node)
        path.append(group)
        open_calls[group] += 1
    return found


def _add_child(parent: Node, child: Node) -> None:
    if parent.wall_ns and child.wall_ns and (parent.cpu_ns is None) != (child.cpu_ns is None):
        parent.estimated |= {"cpu_ns"}
    parent.children.append(child)
    parent.wall_ns = plus(parent.wall_ns, child.wall_ns)
    parent.cpu_ns = plus(parent.cpu_ns, child.cpu_ns)
    if child.estimated:
        parent.estimated |= child.estimated & _TOTALS
