package com.example.store;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
public class StoreController {
  private final OrderService orders;
  private final Invoices invoices;

  StoreController(OrderService orders, Invoices invoices) {
    this.orders = orders;
    this.invoices = invoices;
  }

  @GetMapping("/customers/{customer}/orders")
  List<OrderService.Summary> history(@PathVariable("customer") long customer) {
    return orders.history(customer);
  }

  @GetMapping("/orders/{id}/total")
  long total(@PathVariable("id") long id) {
    return orders.total(id);
  }

  @PostMapping("/orders/{id}/invoice")
  CompletableFuture<String> invoice(@PathVariable("id") long id) {
    return invoices.issue(id);
  }
}
