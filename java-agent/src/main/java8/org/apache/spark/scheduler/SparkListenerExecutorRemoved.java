package org.apache.spark.scheduler;

public abstract class SparkListenerExecutorRemoved {
  public abstract String executorId();
}
