import pytest

from instrumenter.config import Config, load_config
from instrumenter.config.settings import KEYS
from instrumenter.recording.discovery import find_jvm
from instrumenter.recording.dry_run import check_patterns
from tests.support import ROOT, default_jdk

CONFIGS = sorted((ROOT / "configs").glob("*.yaml"))
MANUAL = (ROOT / "docs" / "reference" / "config.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("path", CONFIGS, ids=lambda path: path.stem)
def test_each_config_loads_and_is_in_the_manual(path):
    assert load_config(path) != Config()
    assert f"`{path.name}`" in MANUAL


def test_java_accepts_their_patterns():
    patterns = [pattern for path in CONFIGS for pattern in load_config(path).patterns]
    assert patterns
    check_patterns(load_config(include=patterns), find_jvm(default_jdk().home))


def test_the_manual_has_every_key():
    assert [key for key in KEYS if f"`{key}`" not in MANUAL] == []
