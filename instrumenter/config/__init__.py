"""What to record: the config file, and the options that override it."""

from instrumenter.config.settings import Config
from instrumenter.config.sources import ConfigSource, Strings, load_config

__all__ = ["Config", "ConfigSource", "Strings", "load_config"]
