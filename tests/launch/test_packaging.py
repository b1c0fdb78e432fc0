"""The ways of installing wrench, each used outside the checkout."""

import os
import shutil
import site
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

import instrumenter
from instrumenter.recording.agent_jar import built_once
from tests.support import ROOT, THOROUGH, agent_errors, default_jdk
from tests.support.commands import execute

OUTSIDE = {"PYTHONPATH": None}


@pytest.fixture
def sources(tmp_path):
    """A git repository of the working tree, with nothing built."""
    if not (ROOT / ".git").exists():
        pytest.skip("needs a git checkout")
    copy = tmp_path / "sources"
    listed = execute(["git", "ls-files", "-coz", "--exclude-standard"], cwd=ROOT).stdout
    for name in listed.split("\0"):
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    for command in (["init"], ["add", "."], [*identity, "commit", "--no-gpg-sign", "-m", "All"]):
        execute(["git", *command], cwd=copy)
    return copy


def install(requirement, folder):
    """The `wrench` of a new environment, which borrows its dependencies from this one."""
    execute([sys.executable, "-m", "venv", "--without-pip", folder])
    scripts = folder / ("Scripts" if os.name == "nt" else "bin")
    python = shutil.which("python", path=scripts)
    packages = next(folder.rglob("site-packages"))
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    options = ["--no-deps", "--no-build-isolation", "--ignore-installed", "--no-compile"]
    execute([python, "-m", "pip", "install", *options, requirement], env=OUTSIDE)
    assert (packages / "instrumenter" / "wrench-agent.jar").exists()
    return shutil.which("wrench", path=scripts)


def calls(path, method):
    assert not agent_errors(path)
    (row,) = instrumenter.load(path).rows("methods", match=method)
    return row["calls"]


def test_a_wheel_from_the_sdist_needs_only_a_java_runtime(sources, tmp_path):
    execute([sys.executable, "-m", "build", "--no-isolation", sources], env=OUTSIDE)
    (wheel,) = (sources / "dist").glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        (notice,) = [name for name in archive.namelist() if name.endswith("NOTICES.md")]
        assert b"Apache License" in archive.read(
            notice.replace("THIRD-PARTY-NOTICES.md", "LICENSE")
        )
        assert b"INRIA, France Telecom" in archive.read(notice)
        assert b"The async-profiler authors" in archive.read(notice)
    wrench = install(wheel, tmp_path / "größe")
    shutil.rmtree(sources)

    runtime = tmp_path / "runtime"
    modules = "java.instrument,jdk.management,jdk.jfr"
    execute([default_jdk().tool("jlink"), "--add-modules", modules, "--output", runtime])
    no_tools = {**OUTSIDE, "PATH": runtime / "bin", "JAVA_HOME": None}
    result = execute([wrench, "demo"], cwd=tmp_path, env=no_tools)
    assert result.stdout.startswith("Served 4000 orders")
    (recorded,) = tmp_path.glob("*.wrench")
    assert f"wrench report {recorded.name}" in result.stderr
    assert calls(recorded, "takeOrder") == 4000
    assert instrumenter.load(recorded).recordings[0]["sampling"]["source"] == "async-profiler"


@pytest.mark.skipif(not THOROUGH, reason="builds the jars a second time")
def test_an_install_from_a_git_url(sources, ending_jar, tmp_path):
    wrench = install(f"git+{sources.as_uri()}", tmp_path / "environment")
    shutil.rmtree(sources, ignore_errors=True)
    (tmp_path / "profile.yaml").write_text(r"include: com\.example\..*")
    command = [wrench, "run", ending_jar, "--config", "profile.yaml", "-o", "app.wrench", "--", "x"]
    execute(command, cwd=tmp_path, env=OUTSIDE)
    assert calls(tmp_path / "app.wrench", r"\.work\(") == 2


def test_a_jar_is_built_once_for_each_state_of_its_sources(tmp_path):
    source = tmp_path / "A.java"
    builds = []

    def build(jar):
        builds.append(source.read_text())
        jar.write_text(builds[-1])
        if builds[-1] == "half-typed":
            source.write_text("three")

    def current(_=None):
        return built_once(tmp_path, "a.jar", ["*.java"], build).read_text()

    source.write_text("one")
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(current, range(4))) == {"one"}
    written = source.stat()
    source.write_text("two")
    os.utime(source, ns=(written.st_atime_ns, written.st_mtime_ns))
    assert current() == "two"
    source.write_text("half-typed")
    assert current() == "three"
    assert builds == ["one", "two", "half-typed", "three"]
