package com.example.store;

import java.util.ArrayList;
import java.util.List;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

@Service
public class OrderService {
  public record Summary(long order, int items) {}

  private final Orders orders;
  private final PriceClient prices;
  private final boolean fetchLines;

  OrderService(
      Orders orders, PriceClient prices, @Value("${store.fetch-lines}") boolean fetchLines) {
    this.orders = orders;
    this.prices = prices;
    this.fetchLines = fetchLines;
  }

  @Transactional(readOnly = true)
  public List<Summary> history(long customer) {
    List<Summary> history = new ArrayList<>();
    for (CustomerOrder order : ordersOf(customer)) {
      history.add(summarise(order));
    }
    return history;
  }

  public long total(long id) {
    return prices.quote(orders.findWithLinesById(id).orElseThrow().getLines());
  }

  private List<CustomerOrder> ordersOf(long customer) {
    return fetchLines ? orders.findWithLinesByCustomer(customer) : orders.findByCustomer(customer);
  }

  private static Summary summarise(CustomerOrder order) {
    int items = 0;
    for (OrderLine line : order.getLines()) {
      items += line.getQuantity();
    }
    return new Summary(order.getId(), items);
  }
}
