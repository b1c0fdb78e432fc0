package com.example;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.EnumSet;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.logging.LogManager;
import org.apache.catalina.Context;
import org.apache.catalina.startup.Tomcat;
import org.apache.tomcat.util.descriptor.web.FilterDef;
import org.apache.tomcat.util.descriptor.web.FilterMap;
import org.eclipse.jetty.ee10.servlet.FilterHolder;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.ee10.servlet.ServletHolder;
import org.eclipse.jetty.server.ServerConnector;

/** One servlet behind one filter, on Tomcat and on Jetty. The tests also compile it for javax. */
public final class Servlets extends HttpServlet {
  private static final long serialVersionUID = 1;
  private static final ExecutorService POOL = Executors.newFixedThreadPool(2);

  public static void main(String[] arguments) throws Exception {
    System.setProperty("org.eclipse.jetty.LEVEL", "OFF");
    System.setProperty("org.eclipse.jetty.util.log.announce", "false");
    LogManager.getLogManager().reset();
    int rounds = Integer.parseInt(arguments[0]);
    onTomcat(rounds);
    onJetty(rounds);
    POOL.shutdown();
    onMocks();
  }

  /** As a unit test does. */
  static void onMocks() throws Exception {
    List<String> calls = new ArrayList<>();
    Object mock =
        Proxy.newProxyInstance(
            Servlets.class.getClassLoader(),
            new Class<?>[] {HttpServletRequest.class, ServletResponse.class},
            (proxy, method, arguments) -> calls.add(method.getName()) ? null : proxy);
    Filter filter = new Idle();
    filter.doFilter((ServletRequest) mock, (ServletResponse) mock, null);
    System.out.println("calls of the mock: " + calls);
  }

  static final class Idle implements Filter {
    @Override
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain) {}
  }

  static void onTomcat(int rounds) throws Exception {
    Tomcat tomcat = new Tomcat();
    tomcat.setPort(0);
    tomcat.getConnector().setProperty("address", "127.0.0.1");
    Context context = tomcat.addContext("/tomcat", null);
    Tomcat.addServlet(context, "all", new Servlets()).setAsyncSupported(true);
    context.addServletMappingDecoded("/*", "all");
    FilterDef filter = new FilterDef();
    filter.setFilterName("wrap");
    filter.setFilter(new Wrapping());
    filter.setAsyncSupported("true");
    context.addFilterDef(filter);
    FilterMap mapping = new FilterMap();
    mapping.setFilterName("wrap");
    mapping.addURLPattern("/*");
    context.addFilterMap(mapping);
    tomcat.start();
    load(tomcat.getConnector().getLocalPort(), rounds, "/tomcat");
    tomcat.stop();
    tomcat.destroy();
  }

  static void onJetty(int rounds) throws Exception {
    var jetty = new org.eclipse.jetty.server.Server(new InetSocketAddress("127.0.0.1", 0));
    ServletContextHandler context = new ServletContextHandler();
    context.setContextPath("/jetty");
    ServletHolder servlet = new ServletHolder(new Servlets());
    servlet.setAsyncSupported(true);
    context.addServlet(servlet, "/*");
    FilterHolder filter = new FilterHolder(new Wrapping());
    filter.setAsyncSupported(true);
    context.addFilter(filter, "/*", EnumSet.of(DispatcherType.REQUEST));
    jetty.setHandler(context);
    jetty.start();
    load(((ServerConnector) jetty.getConnectors()[0]).getLocalPort(), rounds, "/jetty");
    jetty.stop();
  }

  static void load(int port, int rounds, String at) throws Exception {
    String[] paths = {"/plain/#?token=hunter2", "/complete", "/start", "/dispatch", "/throw"};
    for (int i = 0; i < paths.length; i++) {
      paths[i] = at + paths[i];
    }
    Load.send(port, rounds, paths);
    Load.send(port, 1, at + "/poll");
  }

  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response) {
    String path = request.getPathInfo();
    if (path.startsWith("/plain") || request.getDispatcherType() == DispatcherType.ASYNC) {
      Work.steps(2);
      return;
    }
    if (path.equals("/throw")) {
      throw new IllegalStateException("as planned");
    }
    AsyncContext later = request.startAsync();
    if (path.equals("/dispatch")) {
      POOL.execute(() -> finish(4, later::dispatch));
    } else if (path.equals("/poll")) {
      later.addListener(new NothingNew());
      later.setTimeout(1000); // Jetty loses a timeout that fires before it has stored the task
    } else if (path.equals("/start")) {
      later.start(() -> finish(3, later::complete));
    } else {
      response.setStatus(201);
      POOL.execute(() -> finish(5, later::complete));
    }
  }

  static void finish(int steps, Runnable last) {
    Work.steps(steps);
    last.run();
  }

  /** A long poll's ordinary end. */
  static final class NothingNew implements AsyncListener {
    @Override
    public void onTimeout(AsyncEvent event) {
      ((HttpServletResponse) event.getAsyncContext().getResponse()).setStatus(204);
      event.getAsyncContext().complete();
    }

    @Override
    public void onComplete(AsyncEvent event) {}

    @Override
    public void onError(AsyncEvent event) {}

    @Override
    public void onStartAsync(AsyncEvent event) {}
  }

  static final class Wrapping implements Filter {
    @Override
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
        throws IOException, ServletException {
      Work.steps(1);
      chain.doFilter(new HttpServletRequestWrapper((HttpServletRequest) request), response);
    }
  }
}
