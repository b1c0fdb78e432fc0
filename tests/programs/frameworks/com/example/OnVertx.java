package com.example;

import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.BodyHandler;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URL;

final class OnVertx {
  static void serve(int rounds) throws Exception {
    Vertx vertx = Vertx.vertx();
    Router inner = Router.router(vertx);
    inner.get("/users/:name").handler(context -> answer(context, 2));
    inner.get("/blocking/:name").blockingHandler(context -> answer(context, 3));
    inner.get("/queued/:name").blockingHandler(context -> answer(context, 4));
    Router router = Router.router(vertx);
    Router owned = Router.router(vertx);
    owned.get("/pets").handler(context -> answer(context, 2));
    router.route("/vertx/of/:owner/*").subRouter(owned);
    router.route("/vertx/*").subRouter(inner);
    router.put().handler(BodyHandler.create(false));
    router.put("/avatars/:name").handler(context -> answer(context, 5));
    HttpServer server = vertx.createHttpServer().requestHandler(router);
    server.listen(0, "127.0.0.1").toCompletionStage().toCompletableFuture().get();
    Load.send(server.actualPort(), rounds, "/vertx/users/u#", "/vertx/blocking/u#", "/vertx/queued/u#", "/vertx/of/u#/pets");
    upload(server.actualPort());
    vertx.close().toCompletionStage().toCompletableFuture().get();
  }

  /** It arrives in hundreds of chunks before any route with a path has matched. */
  static void upload(int port) throws Exception {
    URL address = URI.create("http://127.0.0.1:" + port + "/avatars/hunter2").toURL();
    HttpURLConnection connection = (HttpURLConnection) address.openConnection();
    connection.setRequestMethod("PUT");
    connection.setDoOutput(true);
    connection.getOutputStream().write(new byte[6 << 20]);
    connection.getInputStream().close();
  }

  static void answer(RoutingContext context, int steps) {
    Work.steps(steps);
    context.end();
  }
}
