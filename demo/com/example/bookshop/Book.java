package com.example.bookshop;

final class Book {
  final String code;
  final int cents;

  Book(String code, int cents) {
    this.code = code;
    this.cents = cents;
  }

  boolean hasCode(String wanted) {
    return code.equalsIgnoreCase(wanted);
  }
}
