package com.example.store;

import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;

@Entity
public class OrderLine {
  @Id @GeneratedValue private Long id;

  @ManyToOne(fetch = FetchType.LAZY)
  private CustomerOrder order;

  private String item;
  private int quantity;

  protected OrderLine() {}

  OrderLine(CustomerOrder order, String item, int quantity) {
    this.order = order;
    this.item = item;
    this.quantity = quantity;
  }

  public String getItem() {
    return item;
  }

  public int getQuantity() {
    return quantity;
  }
}
