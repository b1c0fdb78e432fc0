package wrench.agent.features.sql;

import static wrench.agent.rewrite.Hook.SELF;

import java.sql.Connection;
import java.sql.Statement;
import javax.sql.DataSource;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;
import wrench.agent.features.Advice;
import wrench.agent.rewrite.Hook;
import wrench.agent.routes.WeakTable;
import wrench.agent.routes.Worker;

/**
 * Hooks JDBC's interfaces in every driver, pool and wrapper. Only a thread's outermost call counts.
 * Bind values are never read.
 */
final class JdbcAdvice extends Advice {
  private static final String TRIGGER = "java/sql/SQLException";
  private static final String UNKNOWN = "[prepared before the recording]";
  private static final int MOST_OPEN = 1 << 16;

  private enum Action {
    CONNECT,
    PREPARE,
    EXECUTE,
    ADD_TO_BATCH,
    EXECUTE_BATCH,
    CLEAR_BATCH,
    CLOSE
  }

  /** A JDBC call in progress. Its text is null unless it runs a statement. */
  private static final class Call {
    final Worker worker;
    final long start = System.nanoTime();
    String text;
    long batched;

    Call(Worker worker) {
      this.worker = worker;
    }
  }

  private final SqlTexts texts = new SqlTexts();
  private final WeakTable<String> prepared = new WeakTable<>(MOST_OPEN);
  private final WeakTable<Batch> batches = new WeakTable<>(MOST_OPEN);

  JdbcAdvice() {
    super("JDBC");
    hook(Action.CONNECT)
        .inSubtypes(TRIGGER, "javax.sql.DataSource")
        .on(
            "getConnection()Ljava/sql/Connection;",
            "getConnection(Ljava/lang/String;Ljava/lang/String;)Ljava/sql/Connection;")
        .around();
    hook(Action.PREPARE)
        .inSubtypes(TRIGGER, "java.sql.Connection")
        .on("prepareStatement(Ljava/lang/String;", "prepareCall(Ljava/lang/String;")
        .passing(SELF, 0)
        .around();
    statement(Action.EXECUTE, "execute", "executeQuery", "executeUpdate", "executeLargeUpdate");
    statement(Action.EXECUTE_BATCH, "executeBatch", "executeLargeBatch");
    statement(Action.ADD_TO_BATCH, "addBatch");
    statement(Action.CLEAR_BATCH, "clearBatch");
    add(new InStatements(Action.CLOSE)).inSubtypes(TRIGGER, "java.sql.Statement").on("close()V");
  }

  private void statement(Action action, String... methods) {
    String[] signatures = new String[2 * methods.length];
    for (int i = 0; i < methods.length; i++) {
      signatures[2 * i] = methods[i] + "()";
      signatures[2 * i + 1] = methods[i] + "(Ljava/lang/String;";
    }
    hook(action).inSubtypes(TRIGGER, "java.sql.Statement").on(signatures).passing(SELF, 0).around();
  }

  @Override
  protected boolean concerns(Enum<?> action, Object first, Object second) {
    if (action == Action.CONNECT) {
      return first instanceof DataSource;
    }
    return action == Action.PREPARE ? first instanceof Connection : first instanceof Statement;
  }

  @Override
  protected Object enter(Enum<?> action, Worker worker, Object first, Object second) {
    String sql = (String) second;
    if (action == Action.PREPARE) {
      // Each wrapper's statement gets the text, since any of them may be the outermost to run.
      return sql == null ? null : texts.withoutLiterals(sql);
    }
    if (action == Action.CLOSE || action == Action.CLEAR_BATCH) {
      batches.take(first);
      prepared.take(action == Action.CLOSE ? first : null);
      return null;
    }
    if (worker.inJdbc) {
      return null;
    }
    String text = null;
    Batch batch = action == Action.EXECUTE_BATCH ? batches.take(first) : null;
    if (action == Action.ADD_TO_BATCH) {
      addToBatch(first, sql == null ? null : texts.withoutLiterals(sql));
    } else if (action == Action.EXECUTE || batch != null) {
      text = sql != null ? texts.withoutLiterals(sql) : batch != null ? batch.text : null;
      text = text != null ? text : prepared.get(first);
      text = text != null ? text : UNKNOWN;
    }
    Call call = new Call(worker);
    call.text = text;
    call.batched = batch == null ? 0 : batch.size;
    worker.inJdbc = true;
    return call;
  }

  @Override
  protected void exit(Enum<?> action, Worker worker, Object token, Object result, boolean thrown) {
    if (action == Action.PREPARE) {
      if (result != null && prepared.get(result) != token) {
        prepared.take(result);
        if (!prepared.add(result, (String) token)) {
          worker.routes.hadTooManyPending();
        }
      }
      return;
    }
    Call call = (Call) token;
    call.worker.inJdbc = false;
    long end = System.nanoTime();
    if (call.worker == worker && action == Action.CONNECT) {
      worker.addWait("connection", end - call.start);
    } else if (call.worker == worker && call.text != null) {
      worker.addStatement(call.text, call.start, end, call.batched, thrown);
    }
  }

  @Override
  protected void forget(boolean all) {
    prepared.forget(all);
    batches.forget(all);
    if (all) {
      texts.clear();
    }
  }

  @Override
  protected void forgetWhatWasUnderWay() {
    batches.forget(true);
  }

  private void addToBatch(Object statement, String text) {
    Batch batch = batches.get(statement);
    if (batch == null) {
      batches.add(statement, batch = new Batch());
    }
    batch.add(text);
  }

  /** Result sets and connections have the same method, and need no hook. */
  private final class InStatements extends Hook {
    InStatements(Action action) {
      super(JdbcAdvice.this, action);
    }

    @Override
    protected boolean fits(ClassNode type) {
      for (MethodNode method : type.methods) {
        if (method.name.equals("executeQuery")) {
          return true;
        }
      }
      return false;
    }
  }
}
