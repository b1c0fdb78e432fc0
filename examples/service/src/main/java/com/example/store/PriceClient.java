package com.example.store;

import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Component;

/** Stands for the client of another service, whose token is good for 50 calls. */
@Component
public class PriceClient {
  private final AtomicLong calls = new AtomicLong();
  private final long stallMillis;

  PriceClient(@Value("${store.stall-millis}") long stallMillis) {
    this.stallMillis = stallMillis;
  }

  long quote(List<OrderLine> lines) {
    if (calls.incrementAndGet() % 50 == 0) {
      renewToken();
    }
    long cents = 0;
    for (OrderLine line : lines) {
      cents += (100L + Math.floorMod(line.getItem().hashCode(), 900)) * line.getQuantity();
    }
    return cents;
  }

  private void renewToken() {
    try {
      Thread.sleep(stallMillis);
    } catch (InterruptedException stopping) {
      Thread.currentThread().interrupt();
    }
  }
}
