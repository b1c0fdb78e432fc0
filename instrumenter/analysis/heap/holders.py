"""The chain from a GC root to a site's objects, with the insides of collections folded."""

import re
from collections import Counter, defaultdict

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.frames import JDK_PACKAGES
from instrumenter.analysis.heap.censuses import making_lines
from instrumenter.model import class_name
from instrumenter.model.heap import HolderPath

_STATIC = "static "
_THREAD = "java.lang.Thread#"
_COLLECTION = re.compile(r"(Map|List|Set|Queue|Deque|Vector|Stack|Hashtable|Properties)\d*N?$")
_NODE = re.compile(r"java\.util\.[\w.]+\$\w*(Node|Entry)\[\]")
_PACKAGE = re.compile(r"^(?:[a-z_]\w*\.)+(?=[A-Z])")


class Holders:
    """The recorder samples other objects than the survivors' own, so they meet by their site."""

    def __init__(self, profile: Analysis) -> None:
        self._profile = profile
        self._paths: defaultdict[object, list[HolderPath]] = defaultdict(list)
        for path in profile.table("holders", HolderPath):
            for key in self._keys(path.recording, path.class_ref, path.stack):
                self._paths[key].append(path)

    def of(self, jvm: int, class_ref: int, stack: int) -> list[str] | None:
        """The chain that most of the site's samples had when they were last looked at."""
        keys = self._keys(jvm, class_ref, stack) if self._paths else []
        paths = next((self._paths[key] for key in keys if key in self._paths), None)
        if paths is None:
            return None
        latest = max(path.time_ns for path in paths)
        chains: Counter[tuple[str, ...]] = Counter()
        for path in paths:
            if path.time_ns == latest:
                chains[tuple(folded(path.root, path.links))] += path.count
        return [*chains.most_common(1)[0][0], self._profile.class_names[class_ref]]

    def _keys(self, jvm: int, class_ref: int, stack: int) -> list[object]:
        """Two samplers can differ in a stack's outer frames, so its inner ones will do."""
        made = self._profile.class_names[class_ref]
        return [(jvm, made, stack), (jvm, made, making_lines(self._profile, stack))]


def folded(root: str, links: list[str]) -> list[str]:
    """It begins at the last static field or thread, since what holds those is the JVM's affair."""
    starts = [at for at, link in enumerate(links) if link.startswith((_STATIC, _THREAD))]
    chain = [] if starts else [f"[{root.lower().strip('<>') or 'unknown'}]"]
    collection = None
    for link in links[starts[-1] if starts else 0 :]:
        owner, _, field = link.removeprefix(_STATIC).partition("#")
        name = class_name(owner)
        of_jdk = name.startswith(JDK_PACKAGES) and not link.startswith(_STATIC)
        if not collection and chain and _NODE.match(name):  # a subclass of a collection
            collection = chain[-1] = chain[-1].rpartition(".")[0] or chain[-1]
        if collection and of_jdk and _is_inside(collection, name):
            continue
        collection = name if of_jdk and _COLLECTION.search(name) else None
        step = f"{name}.{field}" if field and not collection else name
        if chain[-1:] != [step] or collection:
            chain.append(step)
    return chain


def chain_text(profile: Analysis, chain: list[str]) -> str:
    """`Sessions.ALL > HashMap > byte[]`."""
    return " > ".join(_PACKAGE.sub("", profile.names.readable(step)) for step in chain)


def _is_inside(collection: str, name: str) -> bool:
    backs_a_set = collection.endswith("Set") and name.endswith(("Map", "ArrayList"))
    return "$" in name or name.endswith("[]") or backs_a_set
