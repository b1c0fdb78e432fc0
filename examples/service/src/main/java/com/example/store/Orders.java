package com.example.store;

import java.util.List;
import java.util.Optional;
import org.springframework.data.jpa.repository.EntityGraph;
import org.springframework.data.jpa.repository.JpaRepository;

public interface Orders extends JpaRepository<CustomerOrder, Long> {
  List<CustomerOrder> findByCustomer(long customer);

  @EntityGraph(attributePaths = "lines")
  List<CustomerOrder> findWithLinesByCustomer(long customer);

  @EntityGraph(attributePaths = "lines")
  Optional<CustomerOrder> findWithLinesById(long id);
}
