package com.example;

public class Nothing {
  public static void main(String[] args) {}
}
