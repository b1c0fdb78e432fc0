package com.example;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Scanner;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/**
 * Keeps an H2 server busy with queries whose answers it checks. "pause" holds the clients between
 * two queries and "resume" lets them go; each line is answered with the queries done and failed.
 */
public final class Clients {
  private static final int ROWS = 1000;
  private static final AtomicLong DONE = new AtomicLong();
  private static final AtomicLong FAILED = new AtomicLong();
  private static final ReadWriteLock GATE = new ReentrantReadWriteLock(true);

  public static void main(String[] args) throws SQLException {
    Connection setUp = DriverManager.getConnection(args[0]);
    setUp
        .createStatement()
        .execute(
            "create table item(id int primary key, price int) as"
                + " select x, 3 * x from system_range(1, "
                + ROWS
                + ")");
    for (int i = 0; i < Integer.parseInt(args[1]); i++) {
      PreparedStatement query =
          DriverManager.getConnection(args[0])
              .prepareStatement("select sum(price) from item where id <= ?");
      Thread client = new Thread(() -> askForEver(query));
      client.setDaemon(true);
      client.start();
    }
    System.out.println("ready");
    for (Scanner in = new Scanner(System.in); in.hasNextLine(); ) {
      String line = in.nextLine();
      if (line.equals("pause")) {
        GATE.writeLock().lock();
      }
      String counts = DONE + " " + FAILED;
      if (line.equals("resume")) {
        GATE.writeLock().unlock();
      }
      System.out.println(counts);
    }
    setUp.close();
  }

  private static void askForEver(PreparedStatement query) {
    for (int last = 1; ; last = (last + 36) % ROWS + 1) {
      GATE.readLock().lock();
      try {
        (sumUpTo(query, last) == 3L * last * (last + 1) / 2 ? DONE : FAILED).incrementAndGet();
      } catch (SQLException failure) {
        FAILED.incrementAndGet();
      } finally {
        GATE.readLock().unlock();
      }
    }
  }

  private static long sumUpTo(PreparedStatement query, int last) throws SQLException {
    query.setInt(1, last);
    try (ResultSet result = query.executeQuery()) {
      result.next();
      return result.getLong(1);
    }
  }
}
