import os
import subprocess
import sys

import pytest

import instrumenter
from tests.support.commands import execute


def test_run_returns_the_profile_and_leaves_no_file(ending_jar, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    config = {"match": "method", "include": r".*\.work", "mode": "count"}
    profile = instrumenter.run(ending_jar, args=["return"], config=config)
    assert [(row["method"], row["calls"]) for row in profile.rows("methods")] == [
        ("com.example.Ending.work()", 2)
    ]
    assert capfd.readouterr() == (f"returning{os.linesep}hook ran{os.linesep}", "")
    assert not list(tmp_path.iterdir())


def test_a_failing_application_is_not_passed_over(classes, tmp_path):
    options = {"classpath": [classes], "mode": "count", "stdout": subprocess.DEVNULL}
    with pytest.warns(RuntimeWarning, match="exited with code 7"):
        instrumenter.run("com.example.Ending", ["exit"], **options)
    output = tmp_path / "kept.wrench"
    with pytest.raises(instrumenter.ApplicationFailed) as failure:
        instrumenter.run("com.example.Ending", ["exit"], check=True, output=output, **options)
    assert failure.value.exit_code == 7
    assert instrumenter.load(output).rows("methods")


def modules_after(code):
    script = f"import sys\ntry:\n  {code}\nfinally:\n  print(*sys.modules, file=sys.stderr)"
    return set(execute([sys.executable, "-c", script]).stderr.split())


def test_imports_are_lazy():
    assert not {"typer", "jpype", "yaml"} & modules_after("import instrumenter; instrumenter.run")
    cli = modules_after("from instrumenter.cli import main; sys.argv[1:] = 'run', '-h'; main()")
    assert "instrumenter.cli.run" in cli
    assert not {"instrumenter.cli.check", "jpype", "yaml", "rich", "tabulate"} & cli
