"""The services that the tests run, each with the handlers' common work."""

from tests.services import libraries
from tests.support import ROOT, compile_area, compile_program
from tests.support.cache import cached_folder

_SERVLETS = ROOT / "tests" / "programs" / "servlets"
STEP = "com.example.Work.step()"
INCLUDE = {"include": [r"com\.example\..*"]}


def _program(area, main, *classpath, **options):
    classpath = (compile_area("served"), *classpath)
    return compile_program(area, f"com.example.{main}", classpath=classpath, **options)


def shop(main):
    return _program("shop", main, *libraries.jdbc())


def virtual():
    return _program("shop_virtual", "Light", release=21)


def frameworks():
    servlets = _program("servlets", "Servlets", *libraries.frameworks(), release=17)
    return _program("frameworks", "Frameworks", *servlets.classpath, release=17)


def old_servlets():
    source = (_SERVLETS / "com" / "example" / "Servlets.java").read_text()

    def translate(folder):
        text = source.replace("jakarta.", "javax.").replace(".ee10.", ".")
        (folder / "Servlets.java").write_text(text)

    return _program(
        cached_folder("javax", source, translate), "Servlets", *libraries.old_servlets()
    )


def junit_tests():
    tests = _program("junit_tests", "CartTest", *libraries.junit())
    return type(tests)("org.junit.platform.console.ConsoleLauncher", tests.classpath)


def steps_by_route(run):
    """For each route, its requests and its exact calls of `Work.step`."""
    found = {}
    for route in run.rows("routes"):
        name = route["route"]
        rows = run.rows("methods", route=name, match="Work.step()")
        steps = [row["calls"] for row in rows if row["method"] == STEP]
        found[name] = route["requests"], sum(steps)
    return found
