import sys
from typing import NamedTuple

import pytest

from instrumenter.cli import main
from tests.views.builder import shop


class Result(NamedTuple):
    out: str
    err: str


@pytest.fixture
def cli(monkeypatch, capsysbinary, tmp_path):
    """Runs `wrench` in this process, in a folder that holds `app.wrench`."""
    monkeypatch.chdir(tmp_path)
    shop().save("app.wrench")

    def run(*arguments, exit_code=0, columns=120):
        monkeypatch.setenv("COLUMNS", str(columns))
        monkeypatch.setattr(sys, "argv", ["wrench", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        result = Result(*(stream.decode() for stream in capsysbinary.readouterr()))
        assert stop.value.code == exit_code, result
        return result

    return run
