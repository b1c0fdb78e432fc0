package com.example;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Arguments: a JDBC URL, the rounds, and how many lines each order has. */
public final class Database {
  private static final HikariDataSource POOL = new HikariDataSource();
  private static final AtomicInteger SERIAL = new AtomicInteger();
  private static int lines;
  private static boolean warm;

  public static void main(String[] arguments) throws Exception {
    int rounds = Integer.parseInt(arguments[1]);
    lines = Integer.parseInt(arguments[2]);
    POOL.setJdbcUrl(arguments[0]);
    POOL.setMaximumPoolSize(1);
    try (Connection connection = POOL.getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute("create table line(id int, note varchar(40))");
    }
    ExecutorService threads = Executors.newFixedThreadPool(4);
    Server server = new Server(threads);
    server.on("/orders", Database::order);
    server.on("/import", Database::importLines);
    server.on("/broken", Database::broken);
    server.on("/hold", Database::hold);
    Load.send(server.port(), rounds, "/orders/#", "/import", "/broken");
    Load.send(server.port(), 16, "/hold");
    threads.shutdown();
    threads.awaitTermination(1, TimeUnit.MINUTES);
    server.http.stop(0);
    POOL.close();
  }

  static void order() throws SQLException {
    try (Connection connection = POOL.getConnection();
        Statement plain = connection.createStatement()) {
      warmUpOnce();
      int serial = SERIAL.incrementAndGet();
      plain.executeQuery("select id from line where note = 'hunter2' and id > " + serial).close();
      for (int line = 0; line < lines; line++) {
        loadLine(connection, line); // the loop
      }
    }
  }

  static void warmUpOnce() {
    if (!warm) {
      warm = true;
      Work.steps(300);
    }
  }

  static void loadLine(Connection connection, int line) throws SQLException {
    try (PreparedStatement query = connection.prepareStatement("select note from line where id = ?")) {
      query.setInt(1, line);
      query.executeQuery().close();
    }
  }

  static void importLines() throws SQLException {
    try (Connection connection = POOL.getConnection();
        PreparedStatement insert = connection.prepareStatement("insert into line values (?, ?)");
        Statement plain = connection.createStatement()) {
      for (int line = 0; line < 7; line++) {
        insert.setInt(1, -line);
        insert.setString(2, "hunter2");
        insert.addBatch();
      }
      insert.executeBatch();
      plain.addBatch("delete from line where id = 1");
      plain.addBatch("delete from line where id = 2");
      plain.executeBatch();
    }
  }

  static void broken() throws SQLException {
    try (Connection connection = POOL.getConnection();
        Statement plain = connection.createStatement()) {
      plain.executeUpdate("update nowhere set secret = 'hunter2'");
    }
  }

  static void hold() throws SQLException {
    try (Connection connection = POOL.getConnection()) {
      Work.pause(connection.getAutoCommit() ? 25 : 0);
    }
  }
}
