package com.example;

import java.sql.SQLException;

/** Looks like a JDBC statement to the hooks, and runs on a JVM that lacks JDBC. */
public final class NoSql {
  public static void main(String[] arguments) {
    new NoSql().execute();
  }

  void execute() {
    System.out.println("ran");
  }

  void save() throws SQLException {}
}
