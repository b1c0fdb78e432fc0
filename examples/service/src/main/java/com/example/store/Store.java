package com.example.store;

import org.springframework.boot.CommandLineRunner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.annotation.Bean;
import org.springframework.context.event.EventListener;
import org.springframework.scheduling.annotation.EnableAsync;

/** A small shop with three planted faults. docs/guides/service.md finds them. */
@SpringBootApplication
@EnableAsync
public class Store {
  private static final int CUSTOMERS = 20;
  private static final int ORDERS_EACH = 10;
  private static final int LINES_EACH = 3;

  public static void main(String[] arguments) {
    SpringApplication.run(Store.class, arguments);
  }

  @Bean
  CommandLineRunner fillDatabase(Orders orders) {
    return arguments -> {
      for (int number = 0; number < CUSTOMERS * ORDERS_EACH; number++) {
        CustomerOrder order = new CustomerOrder(1 + number % CUSTOMERS);
        for (int line = 1; line <= LINES_EACH; line++) {
          order.add("item-" + (number + line) % 40, line);
        }
        orders.save(order);
      }
    };
  }

  @EventListener
  void announce(ApplicationReadyEvent ready) {
    String port = ready.getApplicationContext().getEnvironment().getProperty("local.server.port");
    System.out.println("Listening on port " + port);
  }
}
