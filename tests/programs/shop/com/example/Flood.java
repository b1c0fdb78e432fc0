package com.example;

import com.sun.net.httpserver.Filter;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpContext;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpPrincipal;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.reflect.Proxy;
import java.net.InetSocketAddress;
import java.net.URI;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** Very many distinct URLs and statements, with no socket and no database to slow them. */
public final class Flood {
  public static void main(String[] arguments) throws Exception {
    ClassLoader loader = Flood.class.getClassLoader();
    Statement statement =
        (Statement) Proxy.newProxyInstance(loader, new Class<?>[] {Statement.class}, (p, m, a) -> false);
    for (int i = Integer.parseInt(arguments[1]); i > 0; i--) {
      run(statement, "migration" + Integer.toString(i, 36));
    }
    for (int i = Integer.parseInt(arguments[0]); i > 0; i--) {
      String word = "w" + Integer.toString(i, 36);
      new Filter.Chain(List.of(), exchange -> run(statement, word)).doFilter(new Exchange(word));
    }
  }

  static void run(Statement statement, String word) {
    try {
      statement.execute("select * from " + word);
    } catch (SQLException failure) {
      throw new IllegalStateException(failure);
    }
  }

  static final class Exchange extends HttpExchange {
    private final URI uri;

    Exchange(String word) {
      uri = URI.create("/" + word);
    }

    public URI getRequestURI() { return uri; }
    public String getRequestMethod() { return "GET"; }
    public int getResponseCode() { return 200; }
    public Headers getRequestHeaders() { return null; }
    public Headers getResponseHeaders() { return null; }
    public HttpContext getHttpContext() { return null; }
    public void close() {}
    public InputStream getRequestBody() { return null; }
    public OutputStream getResponseBody() { return null; }
    public void sendResponseHeaders(int code, long length) {}
    public InetSocketAddress getRemoteAddress() { return null; }
    public InetSocketAddress getLocalAddress() { return null; }
    public String getProtocol() { return null; }
    public Object getAttribute(String name) { return null; }
    public void setAttribute(String name, Object value) {}
    public void setStreams(InputStream in, OutputStream out) {}
    public HttpPrincipal getPrincipal() { return null; }
  }
}
