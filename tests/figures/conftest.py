import pytest

from tests.support import compile_program, profile

MS = 1_000_000


@pytest.fixture(scope="session")
def record():
    def run(main, *options, **keywords):
        program = compile_program("figures", f"com.example.{main}")
        config = {"exclude": [r".*\.Clock", r".*\$Callers"]}
        return profile(program, *options, config=config, **keywords)

    return run


def printed(run):
    """The figures that the program measured of itself."""
    return {name: int(figure) for name, figure in map(str.split, run.stdout.splitlines())}


def self_total(rows, field="self_wall_ns"):
    return sum(row[field] or 0 for row in rows)
