package com.example.bookshop;

final class OrderLine {
  private final Book book;
  private final int copies;

  OrderLine(Book book, int copies) {
    this.book = book;
    this.copies = copies;
  }

  long cents() {
    return (long) book.cents * copies;
  }
}
