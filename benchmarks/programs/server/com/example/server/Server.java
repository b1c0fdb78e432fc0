package com.example.server;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;

/** Thirty-two workers parse requests, update shared accounts, render replies and wait on "I/O". */
public final class Server {
  private static final int WORKERS = 32;
  private static final int REQUESTS_A_CONNECTION = 200;

  private final Map<String, Account> accounts = new ConcurrentHashMap<>();

  private static final class Account {
    private long balance;

    synchronized void deposit(long cents) {
      balance += cents;
    }
  }

  private static final class Scanner {
    private final String text;
    private int position;

    Scanner(String text) {
      this.text = text;
    }

    boolean hasMore() {
      return position < text.length();
    }

    char peek() {
      return text.charAt(position);
    }

    String until(char end) {
      int start = position;
      while (hasMore() && peek() != end) {
        position++;
      }
      return text.substring(start, position++);
    }
  }

  private static final class Request {
    private final String path;
    private final Map<String, String> parameters = new HashMap<>();

    Request(String line) {
      Scanner scanner = new Scanner(line);
      path = scanner.until('?');
      while (scanner.hasMore()) {
        parameters.put(scanner.until('='), scanner.until('&'));
      }
    }

    String parameter(String name) {
      return parameters.get(name);
    }
  }

  private static final class Reply {
    private final StringBuilder json = new StringBuilder("{");

    Reply field(String name, Object value) {
      quote(name).append(':');
      quote(String.valueOf(value)).append(',');
      return this;
    }

    StringBuilder quote(String text) {
      json.append('"');
      for (int i = 0; i < text.length(); i++) {
        json.append(needsEscape(text.charAt(i)) ? '_' : text.charAt(i));
      }
      return json.append('"');
    }

    static boolean needsEscape(char letter) {
      return letter == '"' || letter < ' ';
    }

    int checksum() {
      return json.toString().hashCode();
    }
  }

  private Reply handle(Request request) {
    Account account = accounts.computeIfAbsent(request.parameter("user"), name -> new Account());
    account.deposit(Long.parseLong(request.parameter("cents")));
    Reply reply = new Reply().field("path", request.path);
    request.parameters.forEach(reply::field);
    return reply;
  }

  private long serve(int connection) {
    long sum = 0;
    for (int i = 0; i < REQUESTS_A_CONNECTION; i++) {
      int user = (connection * 31 + i) % 5000;
      String line = "/accounts/deposit?user=user" + user + "&cents=" + i + "&note=monthly savings";
      sum += handle(new Request(line)).checksum();
    }
    LockSupport.parkNanos(1_000_000);
    return sum;
  }

  public static void main(String[] arguments) throws Exception {
    Server server = new Server();
    ExecutorService pool = Executors.newFixedThreadPool(WORKERS);
    List<Future<Long>> served = new ArrayList<>();
    for (int i = 0; i < Integer.parseInt(arguments[0]); i++) {
      int connection = i;
      served.add(pool.submit(() -> server.serve(connection)));
    }
    long checksum = 0;
    for (Future<Long> each : served) {
      checksum += each.get();
    }
    pool.shutdown();
    System.out.println("checksum " + checksum);
  }
}
