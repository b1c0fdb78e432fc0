"""With no `include`, the agent chooses the application's own packages."""

import zipfile

import pytest

from instrumenter.recording.agent_jar import agent_jar
from tests.support import (
    Program,
    compile_area,
    compile_program,
    java,
    make_jar,
    maven_jar,
    profile,
    wrench,
)

ROOTS = {
    "com.example.shop.cli.Main --port 1": r"com\.example\..*",
    "com/example/Main": r"com\.example\..*",
    "org.apache.kafka.Kafka": r"org\.apache\.kafka\..*",
    "io.github.ada.tool.Main": r"io\.github\.ada\..*",
    "uk.co.firm.app.Main": r"uk\.co\.firm\..*",
    "clojure.main": r"clojure\..*",
    "game.ui.Main": r"game\..*",
    "Main": r"[^.]+",
    "shop/com.firm.Main x": r"com\.firm\..*",
    "net.bytebuddy.agent.Attacher 1": "",
    "": "",
}


def test_package_roots_and_shaded_libraries(tmp_path):
    names = ["com/example/Main", "com/example/shaded/com/google/List", "com/example/shade/Tree"]
    jar = make_jar(
        tmp_path / "my app.jar",
        manifest={"Main-Class": "com.example.Main"},
        files={f"{name}.class": "" for name in [*names, "org/library/Tool"]},
    )
    choose = compile_program("own_packages", "Choose", classpath=[agent_jar()])
    pairs = [word for command in ROOTS for word in (tmp_path, command)]
    result = java(*choose.java_arguments, *pairs, jar, f"{jar} input")
    assert result.stdout.splitlines() == [*ROOTS.values(), r"com\.example\.(?!shaded\.).*"]


@pytest.fixture(scope="module")
def spring_boot_jar(tmp_path_factory):
    folder = tmp_path_factory.mktemp("boot")
    classes = compile_area("spring_boot")
    with zipfile.ZipFile(maven_jar("org.springframework.boot:spring-boot-loader:2.7.18")) as loader:
        files = {name: loader.read(name) for name in loader.namelist() if name.startswith("org/")}
    library = make_jar(folder / "library.jar", classes / "org", prefix="org/")
    files |= {"BOOT-INF/lib/": "", "BOOT-INF/lib/library.jar": library.read_bytes()}
    for generated in ("boot/Task__BeanDefinitions", "web/Mvc$$SpringCGLIB$$0"):
        files[f"BOOT-INF/classes/org/springframework/{generated}.class"] = ""
    manifest = {
        "Main-Class": "org.springframework.boot.loader.JarLauncher",
        "Start-Class": "com.example.web.Service",
    }
    prefix = "BOOT-INF/classes/com/"
    return make_jar(
        folder / "app.jar", classes / "com", prefix=prefix, manifest=manifest, files=files
    )


def test_a_spring_boot_jar(spring_boot_jar):
    run = profile(Program(None, (spring_boot_jar,)), "--mode", "count")
    run.assert_same_as_java()
    assert run.recording["config"]["include"] == [r"com\.example\.web\..*"]
    assert {row["method"]: row["calls"] for row in run.rows()} == {
        "com.example.web.Service.main(java.lang.String[])": 1,
        "com.example.web.Service.handle(int)": 5,
    }


def test_check_reads_nested_jars(spring_boot_jar):
    result = wrench("check", spring_boot_jar, "--include", r"org\.library\..*", "--all")
    assert "org.library.Doubler.twice(int)" in result.stdout


def test_init_offers_the_libraries(spring_boot_jar):
    config = wrench("init", spring_boot_jar, "-o", "-").stdout
    assert "\n  - 'com\\.example\\.web\\..*'\n" in config
    assert "\n  # - 'org\\.library\\..*'  # 1 class\n" in config
