package org.apache.spark;

import org.apache.spark.scheduler.SparkListenerInterface;

public abstract class SparkContext {
  public abstract void addSparkListener(SparkListenerInterface listener);
}
