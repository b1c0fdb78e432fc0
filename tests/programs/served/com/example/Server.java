package com.example;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.Executor;

/** The JDK's server, on the loopback address. */
public final class Server {
  public interface Handler {
    void handle() throws Exception;
  }

  public final HttpServer http;

  public Server(Executor threads) throws IOException {
    System.setProperty("sun.net.httpserver.nodelay", "true");
    http = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 100);
    http.setExecutor(threads);
    http.start();
  }

  public int port() {
    return http.getAddress().getPort();
  }

  public void on(String path, Handler handler) {
    http.createContext(
        path,
        exchange -> {
          int status = 200;
          try {
            handler.handle();
          } catch (Exception failure) {
            status = 500;
          }
          exchange.sendResponseHeaders(status, -1);
          exchange.close();
        });
  }
}
