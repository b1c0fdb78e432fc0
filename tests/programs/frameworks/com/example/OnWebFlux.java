package com.example;

import java.time.Duration;
import java.util.concurrent.Executors;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.server.reactive.ReactorHttpHandlerAdapter;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.config.EnableWebFlux;
import org.springframework.web.server.adapter.WebHttpHandlerBuilder;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.netty.DisposableServer;
import reactor.netty.http.client.HttpClient;
import reactor.netty.http.server.HttpServer;

@Configuration(proxyBeanMethods = false)
@EnableWebFlux
@RestController
public class OnWebFlux {
  private static int backend;

  static void serve(int rounds) throws Exception {
    var threads = Executors.newCachedThreadPool();
    Server other = new Server(threads);
    other.on("/backend", () -> Work.steps(7));
    backend = other.port();
    var beans = new AnnotationConfigApplicationContext(OnWebFlux.class);
    var handler = new ReactorHttpHandlerAdapter(WebHttpHandlerBuilder.applicationContext(beans).build());
    DisposableServer server = HttpServer.create().host("127.0.0.1").port(0).handle(handler).bindNow();
    Load.send(server.port(), rounds, "/flux/hops/u#", "/flux/client/u#");
    server.disposeNow();
    other.http.stop(0);
    threads.shutdown();
  }

  @GetMapping("/flux/hops/{name}")
  public Mono<String> hops() {
    return Mono.delay(Duration.ofMillis(1))
        .doOnNext(tick -> Work.steps(1))
        .publishOn(Schedulers.boundedElastic())
        .doOnNext(tick -> Work.steps(2))
        .publishOn(Schedulers.parallel())
        .map(tick -> done(3));
  }

  @GetMapping("/flux/client/{name}")
  public Mono<String> client() {
    return HttpClient.create()
        .get()
        .uri("http://127.0.0.1:" + backend + "/backend")
        .responseSingle((response, body) -> body.asString().defaultIfEmpty(""))
        .map(text -> done(4));
  }

  static String done(int steps) {
    Work.steps(steps);
    return "done";
  }
}
