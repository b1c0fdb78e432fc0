package com.example.bookshop;

import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;

final class Catalog {
  private final List<Book> books = new ArrayList<>();

  Catalog(int size) {
    for (int number = 0; number < size; number++) {
      books.add(new Book(code(number), 500 + number % 2_000));
    }
  }

  static String code(int number) {
    return "BOOK-" + (100_000 + number);
  }

  int size() {
    return books.size();
  }

  /** The slow part: it searches a list where a map would do. */
  Book find(String code) {
    for (Book book : books) {
      if (book.hasCode(code)) {
        return book;
      }
    }
    throw new NoSuchElementException(code);
  }
}
