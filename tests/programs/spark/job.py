"""Calls a Java UDF once for each row. With a folder, it asks for the profiles itself.

job.py ROWS                  under spark-submit
job.py ROWS FOLDER [kill]    `kill` ends one executor after the work is done
"""

import os
import signal
import sys
import time

from pyspark.sql import SparkSession

import instrumenter
from instrumenter.spark import profiled_session


def kill_an_executor(folder, rows):
    """Waits until the snapshots show all the work, so that the totals stay known."""
    deadline = time.monotonic() + 120
    while True:
        calls = instrumenter.load(folder).rows(match=r"Twice\.call\(java.lang.Long", by_jvm=True)
        if sum(row["calls"] for row in calls) == rows:
            break
        assert time.monotonic() < deadline, calls
        time.sleep(0.5)
    pid = int(calls[0]["jvm"].rpartition(":")[2])
    os.kill(pid, signal.SIGKILL)
    print("killed", pid)


rows = int(sys.argv[1])
builder = SparkSession.builder.appName("twice")
spark = profiled_session(builder, sys.argv[2]) if sys.argv[2:] else builder.getOrCreate()
spark.udf.registerJavaFunction("twice", "com.example.udf.Twice", "long")
print("sum", spark.range(0, rows, 1, 4).selectExpr("sum(twice(id))").first()[0])
if sys.argv[3:]:
    kill_an_executor(sys.argv[2], rows)
stopping = time.monotonic()
spark.stop()
print("stopped in", int(time.monotonic() - stopping))
