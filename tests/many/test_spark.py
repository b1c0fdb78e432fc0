"""Spark with real executor JVMs, on the loopback interface."""

import os
import re
import shlex
import sys
from pathlib import Path

import pytest

from instrumenter.errors import WrenchError
from instrumenter.spark import profiled_session
from tests.many.profiles import calls, calls_by_jvm, load
from tests.support import ROOT, all_jdks, compile_area, make_jar, wrench
from tests.support.commands import execute

if os.environ.get("CI"):
    import pyspark
else:
    pyspark = pytest.importorskip("pyspark")

SPARK_HOME = Path(pyspark.__file__).parent
JOB = ROOT / "tests/programs/spark/job.py"
ROWS = 100_000
UDF = r"Twice\.call\(java.lang.Long"
QUICK_START = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"


@pytest.fixture(scope="module")
def udf_jar(tmp_path_factory):
    api = list(SPARK_HOME.glob("jars/spark-sql*.jar"))
    classes = compile_area("spark", classpath=api, javac_options=["-proc:none"])
    return make_jar(tmp_path_factory.mktemp("udf") / "udf.jar", classes)


def run_job(command, folder, jdk, settings):
    """The settings come from spark-defaults.conf, where wrench must leave them in force."""
    settings = {
        "spark.ui.enabled": "false",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.master.rest.enabled": "false",
        "spark.local.dir": folder,
        "spark.driver.defaultJavaOptions": QUICK_START,
        "spark.executor.defaultJavaOptions": QUICK_START,
        **settings,
    }
    lines = (f"{key} {value}\n" for key, value in settings.items())
    (folder / "spark-defaults.conf").write_text("".join(lines))
    # Workers keep their files in Spark's home, so the job gets a home of its own.
    home = folder / "spark"
    home.mkdir()
    for part in ("bin", "jars", "python"):
        (home / part).symlink_to(SPARK_HOME / part)
    environment = {
        "JAVA_HOME": jdk.home,
        "SPARK_HOME": home,
        "SPARK_CONF_DIR": folder,
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_LOCAL_HOSTNAME": "localhost",
        "SPARK_SCALA_VERSION": "2.13",
        "PYSPARK_PYTHON": sys.executable,
    }
    result = execute(command, cwd=folder, env=environment)
    assert f"sum {ROWS * (ROWS - 1)}\n" in result.stdout
    assert "wrench: warning" not in result.stderr
    return result


def jdks_for_spark():
    return [jdk for jdk in all_jdks() if 17 <= jdk.major <= 21] or pytest.skip("needs JDK 17 or 21")


def test_a_udf_is_counted_once_a_row_though_an_executor_is_killed(udf_jar, tmp_path):
    settings = {
        "spark.master": "local-cluster[2,1,1024]",
        "spark.jars": udf_jar,
        "spark.scheduler.minRegisteredResourcesRatio": 1,
        "spark.scheduler.maxRegisteredResourcesWaitingTime": "200s",
        "spark.cores.max": 2,
    }
    command = [sys.executable, JOB, ROWS, "my profiles", "kill"]
    result = run_job(command, tmp_path, jdks_for_spark()[-1], settings)
    assert "loaded dynamically" not in result.stderr
    # Spark has not yet missed the executor, whose last profile would be awaited for this long.
    assert int(re.search(r"stopped in (\d+)", result.stdout)[1]) < 20
    profile = load(tmp_path / "my profiles")
    assert calls(profile, UDF) == ROWS
    assert len(calls_by_jvm(profile, UDF)) == 2
    killed = int(re.search(r"killed (\d+)", result.stdout)[1])
    states = {row["pid"]: row["state"] for row in profile.rows("jvms")}
    assert states.pop(killed) == "snapshot"
    assert list(states.values()).count("final") >= 2
    assert any("left only a snapshot" in warning for warning in profile.warnings)
    for recording in profile.recordings:
        assert recording["config"]["include"] == [r"com\.example\.udf\..*"]
        assert {"-XX:+DebugNonSafepoints", "-XX:+UseSerialGC"} <= {*recording["jvm"]["arguments"]}


def test_spark_submit_brings_home_the_final_profile(udf_jar, tmp_path):
    printed = wrench("agent", "--spark", "--mode", "count", "-o", "out").stdout
    jars_flag, agent, *options = shlex.split(printed)
    submit = [SPARK_HOME / "bin/spark-submit", jars_flag, f"{agent},{udf_jar}", *options]
    settings = {"spark.master": "local-cluster[1,1,1024]"}
    run_job([*submit, JOB, ROWS], tmp_path, jdks_for_spark()[0], settings)
    profile = load(tmp_path / "out")
    assert [row["state"] for row in profile.rows("jvms")] == ["final", "final"]
    assert calls(profile, UDF) == ROWS


def test_mistakes_are_refused_before_spark_starts(tmp_path):
    from pyspark.sql import SparkSession

    with pytest.raises(WrenchError, match="takes a builder"):
        profiled_session("local[2]", tmp_path)
    with pytest.raises(WrenchError, match="did you mean count"):
        profiled_session(SparkSession.builder, tmp_path, mode="cuont")
