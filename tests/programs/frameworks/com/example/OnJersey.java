package com.example;

import com.sun.net.httpserver.HttpServer;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import java.net.URI;
import java.util.concurrent.ExecutorService;
import org.glassfish.jersey.jdkhttp.JdkHttpServerFactory;
import org.glassfish.jersey.server.ResourceConfig;

@Path("books/")
public class OnJersey {
  static void serve(int rounds) throws Exception {
    URI base = URI.create("http://127.0.0.1:0/rs/");
    ResourceConfig config = new ResourceConfig(OnJersey.class);
    config.property("jersey.config.server.wadl.disableWadl", true);
    HttpServer server = JdkHttpServerFactory.createHttpServer(base, config);
    Load.send(server.getAddress().getPort(), rounds, "/rs/books/t#", "/rs/books/by/a#/first");
    Load.send(server.getAddress().getPort(), rounds, "/rs/books/by/a#/old/in/hunter2/first");
    server.stop(0);
    ((ExecutorService) server.getExecutor()).shutdown();
  }

  @GET
  @Path("{title}")
  public void book() {
    Work.steps(2);
  }

  @Path("by/{author}")
  public Shelf shelf() {
    return new Shelf();
  }

  public static class Shelf {
    @Path("old")
    public Shelf old() {
      return this;
    }

    @Path("in/{language}")
    public Shelf translated() {
      return this;
    }

    @GET
    @Path("first")
    public void first() {
      Work.steps(3);
    }
  }
}
