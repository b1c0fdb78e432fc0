package com.example;

import java.util.logging.LogManager;

/** Every server in turn, since one JVM is quicker than many. */
public final class Frameworks {
  public static void main(String[] arguments) throws Exception {
    LogManager.getLogManager().reset();
    int rounds = Integer.parseInt(arguments[0]);
    Servlets.main(arguments);
    OnNetty.serve(rounds);
    OnVertx.serve(rounds);
    OnWebFlux.serve(rounds);
    OnJersey.serve(rounds);
    Coroutines.serve(rounds);
    Listeners.serve(rounds);
  }
}
