package com.example;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import kotlin.Unit;
import kotlin.coroutines.Continuation;
import kotlin.coroutines.EmptyCoroutineContext;
import kotlin.coroutines.intrinsics.IntrinsicsKt;
import kotlin.coroutines.jvm.internal.SuspendLambda;
import kotlin.jvm.functions.Function2;
import kotlinx.coroutines.BuildersKt;
import kotlinx.coroutines.CoroutineScope;
import kotlinx.coroutines.DelayKt;
import kotlinx.coroutines.Dispatchers;

/**
 * The state machine that Kotlin's compiler makes of {@code step(); withContext(Default) { step();
 * delay(1); step() }; step()}.
 */
final class Coroutines extends SuspendLambda
    implements Function2<CoroutineScope, Continuation<? super Unit>, Object> {
  private final boolean outer;
  private boolean resumed;

  Coroutines(boolean outer, Continuation<Object> completion) {
    super(2, completion);
    this.outer = outer;
  }

  static void serve(int rounds) throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(4);
    Server server = new Server(threads);
    server.on(
        "/coroutine",
        () -> BuildersKt.runBlocking(EmptyCoroutineContext.INSTANCE, new Coroutines(true, null)));
    Load.send(server.port(), rounds, "/coroutine");
    server.http.stop(0);
    threads.shutdown();
  }

  @Override
  @SuppressWarnings("unchecked")
  public Continuation<Unit> create(Object scope, Continuation<?> completion) {
    return (Continuation<Unit>) (Continuation<?>) new Coroutines(outer, (Continuation<Object>) completion);
  }

  @Override
  public Object invoke(CoroutineScope scope, Continuation<? super Unit> completion) {
    return ((Coroutines) (Continuation<?>) create(scope, completion)).invokeSuspend(Unit.INSTANCE);
  }

  @Override
  protected Object invokeSuspend(Object result) {
    if (!resumed) {
      resumed = true;
      Work.steps(1);
      Object outcome =
          outer
              ? BuildersKt.withContext(Dispatchers.getDefault(), new Coroutines(false, null), this)
              : DelayKt.delay(1, this);
      if (outcome == IntrinsicsKt.getCOROUTINE_SUSPENDED()) {
        return outcome;
      }
    }
    Work.steps(1);
    return Unit.INSTANCE;
  }
}
