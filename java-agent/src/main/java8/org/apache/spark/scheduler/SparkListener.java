package org.apache.spark.scheduler;

public abstract class SparkListener implements SparkListenerInterface {
  public abstract void onExecutorRemoved(SparkListenerExecutorRemoved event);
}
