package com.example.udf;

import org.apache.spark.sql.api.java.UDF1;

public class Twice implements UDF1<Long, Long> {
  private static final long serialVersionUID = 1;

  @Override
  public Long call(Long value) {
    return 2 * value;
  }
}
