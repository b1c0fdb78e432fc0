package com.example;

import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Four clients at once. It prints how often each path got each status. */
public final class Load {
  private Load() {}

  /** A # in a path becomes the round's number. */
  public static void send(int port, int rounds, String... paths) throws Exception {
    List<Callable<String>> requests = new ArrayList<>();
    for (int round = 0; round < rounds; round++) {
      for (String path : paths) {
        String target = path.replace("#", "" + round);
        requests.add(() -> path + " " + get(port, target));
      }
    }
    ExecutorService clients = Executors.newFixedThreadPool(4);
    Map<String, Integer> answers = new TreeMap<>();
    for (Future<String> answer : clients.invokeAll(requests)) {
      answers.merge(answer.get(), 1, Integer::sum);
    }
    clients.shutdown();
    System.out.println(answers);
  }

  private static int get(int port, String target) throws Exception {
    URI uri = URI.create("http://127.0.0.1:" + port + target);
    HttpURLConnection connection = (HttpURLConnection) uri.toURL().openConnection();
    connection.setRequestProperty("Authorization", "Bearer hunter2");
    int status = connection.getResponseCode();
    try (InputStream in = status < 400 ? connection.getInputStream() : connection.getErrorStream()) {
      if (in != null) {
        in.readAllBytes();
      }
    }
    return status;
  }
}
