package wrench.agent.features.requests;

import static wrench.agent.rewrite.Hook.NOTHING;

import java.util.ArrayList;
import java.util.List;
import wrench.agent.routes.Worker;

/** A stage of a CompletableFuture works for the request that added it, whoever completes it. */
final class StageAdvice extends TaskAdvice {
  private static final String FUTURE = "java/util/concurrent/CompletableFuture";

  private enum Action {
    ADD,
    FIRE,
    /** It waits for two futures, and is tried after each. */
    TRY
  }

  StageAdvice() {
    super("CompletableFuture");
    later(Action.ADD).in(FUTURE).on("tryPushStack(").passing(0, NOTHING);
    String ofOne =
        "UniApply UniAccept UniRun UniWhenComplete UniHandle UniExceptionally UniCompose";
    later(Action.FIRE).in(stages(ofOne + " UniComposeExceptionally")).on("tryFire(").around();
    later(Action.FIRE).in(stages("OrApply OrAccept OrRun")).on("tryFire(").around();
    later(Action.TRY).in(stages("BiApply BiAccept BiRun")).on("tryFire(").around();
  }

  @Override
  protected boolean concerns(Enum<?> action, Object stage, Object second) {
    if (action != Action.ADD) {
      return notes.get(stage) != null;
    }
    // Relays and waiting threads run none of the application's code.
    String name = stage.getClass().getName();
    return !name.endsWith("Relay") && !name.endsWith("Signaller") && !name.endsWith("Completion");
  }

  @Override
  protected Object enter(Enum<?> action, Worker worker, Object stage, Object second) {
    if (action == Action.ADD) {
      return notes.get(stage) == null ? note(worker, stage, 0) : null;
    }
    return resume(worker, notes.oldest(stage, action == Action.FIRE), stage);
  }

  private static String[] stages(String names) {
    List<String> classes = new ArrayList<>();
    for (String name : names.split(" ")) {
      classes.add(FUTURE + '$' + name);
    }
    return classes.toArray(new String[0]);
  }
}
