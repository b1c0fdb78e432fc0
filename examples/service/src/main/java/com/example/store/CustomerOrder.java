package com.example.store;

import jakarta.persistence.CascadeType;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.Index;
import jakarta.persistence.OneToMany;
import jakarta.persistence.Table;
import java.util.ArrayList;
import java.util.List;

@Entity
@Table(indexes = @Index(columnList = "customer"))
public class CustomerOrder {
  @Id @GeneratedValue private Long id;
  private long customer;

  @OneToMany(mappedBy = "order", cascade = CascadeType.ALL)
  private List<OrderLine> lines = new ArrayList<>();

  protected CustomerOrder() {}

  CustomerOrder(long customer) {
    this.customer = customer;
  }

  void add(String item, int quantity) {
    lines.add(new OrderLine(this, item, quantity));
  }

  public Long getId() {
    return id;
  }

  public List<OrderLine> getLines() {
    return lines;
  }
}
