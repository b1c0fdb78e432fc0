"""Profiling a PySpark session: the driver and every executor."""

import os
import re
from pathlib import Path
from typing import Any

from instrumenter.config import ConfigSource, Strings, load_config
from instrumenter.errors import WrenchError
from instrumenter.recording import portable_flags
from instrumenter.recording.agent_jar import agent_jar
from instrumenter.recording.agent_options import agent_options
from instrumenter.recording.profile_folder import ProfileFolder


def profiled_session(
    builder: Any,
    output: str | os.PathLike[str],
    config: ConfigSource = None,
    *,
    include: Strings = None,
    exclude: Strings = None,
    mode: str | None = None,
    delay: str | None = None,
    duration: str | None = None,
    sampler: str | None = None,
    budget: str | None = None,
    heap: bool = False,
) -> Any:
    """Use in place of `builder.getOrCreate()`. Returns the SparkSession.

    The driver keeps a profile of each JVM in the folder `output`. They are snapshots until the
    session's `stop()` returns; `instrumenter.load(output)` merges them at any time. With no
    `include`, the packages of the job's own jars are profiled.

    Raises:
        WrenchError: a mistake in the call or the config. Spark has not been started then.
    """
    _require_new_classic_session(builder)
    settings = load_config(
        config,
        include=include,
        exclude=exclude,
        mode=mode,
        delay=delay,
        duration=duration,
        sampler=sampler,
        budget=budget,
        heap=heap,
    )
    portable_flags.check_patterns_if_possible(settings)
    jar = agent_jar()
    folder = ProfileFolder(output, "spark")
    if folder.earlier:
        import warnings

        warnings.warn(
            f"{folder.path} already holds profiles, which a report on the folder adds in",
            RuntimeWarning,
            stacklevel=2,
        )
    ours = portable_flags.spark_settings(agent_options(settings), folder.path.resolve())
    ours |= {"spark.jars": jar.as_uri(), **portable_flags.spark_jvm_settings(settings)}
    driver = _running_driver()
    given = dict(builder._options)
    theirs = (_defaults() if driver is None else _settings_of_driver()) | given
    for key, value in ours.items():
        if not key.startswith("spark.wrench.") and (before := str(theirs.get(key) or "")):
            separator = " " if key.endswith("JavaOptions") else ","
            value = before if value in before else value + separator + before
        builder.config(key, value)
    if driver is not None:
        # Spark puts `spark.jars` on the driver's class path only when it starts that JVM.
        loader = driver.Thread.currentThread().getContextClassLoader()
        loader.addURL(driver.java.net.URI(jar.as_uri()).toURL())
    try:
        return builder.getOrCreate()
    finally:
        builder._options = given  # PySpark 3 shares one builder between all sessions


def _require_new_classic_session(builder: Any) -> None:
    try:
        from pyspark import SparkContext
        from pyspark.sql import SparkSession
    except ImportError:
        raise WrenchError(
            "pyspark is not installed. Run: pip install 'wrench-profiler[spark]'"
        ) from None
    if not isinstance(builder, SparkSession.Builder):
        raise WrenchError(
            "profiled_session takes a builder, such as SparkSession.builder.master(...). "
            "Leave out .getOrCreate()."
        )
    if "spark.remote" in builder._options or "SPARK_REMOTE" in os.environ:
        raise WrenchError(
            "a Spark Connect client cannot configure its server's JVMs. "
            "Start the server with the options of `wrench agent --spark`."
        )
    if SparkContext._active_spark_context is not None:
        raise WrenchError(
            "Spark is already running, and reads its plugins only when it starts. "
            "Call spark.stop() first."
        )


def _running_driver() -> Any:
    """The JVM of spark-submit or of an earlier session, if there is one."""
    from pyspark import SparkContext

    if "PYSPARK_GATEWAY_PORT" in os.environ:
        SparkContext._ensure_initialized()
    return SparkContext._jvm


def _settings_of_driver() -> dict[str, str]:
    from pyspark import SparkConf

    return dict(SparkConf().getAll())


def _defaults() -> dict[str, str]:
    """spark-defaults.conf, whose values a builder's would replace rather than extend."""
    from pyspark.find_spark_home import _find_spark_home

    folder = os.environ.get("SPARK_CONF_DIR") or Path(_find_spark_home(), "conf")
    try:
        text = Path(folder, "spark-defaults.conf").read_text(encoding="utf-8", errors="replace")
    except OSError:
        return {}
    lines = re.findall(r"(?m)^[ \t]*(spark\.[^\s=:]+)[ \t=:]+(.*)", re.sub(r"\\\n\s*", "", text))
    return {key: re.sub(r"\\(.)", r"\1", value).strip() for key, value in lines}
