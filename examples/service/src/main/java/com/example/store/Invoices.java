package com.example.store;

import java.math.BigInteger;
import java.util.concurrent.CompletableFuture;
import org.springframework.scheduling.annotation.Async;
import org.springframework.stereotype.Service;

@Service
public class Invoices {
  private static final BigInteger KEY = BigInteger.TWO.pow(3217).subtract(BigInteger.ONE);

  @Async
  public CompletableFuture<String> issue(long order) {
    return CompletableFuture.completedFuture("invoice " + order + ", seal " + seal(order));
  }

  private static int seal(long order) {
    return BigInteger.valueOf(order + 2).modPow(KEY.shiftRight(2), KEY).hashCode();
  }
}
