package com.example;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** A server whose threads and statement are older than any recording. Each line is a load. */
public final class Standing {
  private static final ExecutorService POOL = Executors.newFixedThreadPool(2);
  private static final AtomicInteger SERVED = new AtomicInteger();
  private static PreparedStatement old;

  public static void main(String[] arguments) throws Exception {
    Connection connection = DriverManager.getConnection("jdbc:h2:mem:standing");
    old = connection.prepareStatement("select 1");
    Server server = new Server(Executors.newFixedThreadPool(4));
    server.on("/old", () -> POOL.submit(Standing::task).get());
    System.out.println("ready");
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      Load.send(server.port(), Integer.parseInt(line), "/old");
    }
    System.exit(0);
  }

  static synchronized Object task() throws Exception {
    Work.steps(3);
    Work.pause(SERVED.incrementAndGet() % 10 == 0 ? 200 : 0);
    return old.execute();
  }
}
