package wrench.agent.rewrite;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Puts probes at a method's entry, at each return, and in a last handler that catches whatever
 * leaves it. The entry's token lives in a local above the method's own, and existing frames are
 * only extended, so no type is ever resolved.
 */
class ProbeInserter extends MethodVisitor {
  static final String PROBE = "java/lang/WrenchProbe0";
  static final String OBJECT = "java/lang/Object";

  final Outcome method;
  final int version;
  final int token;

  private final Label entry = new Label();
  private final Label body = new Label();
  private boolean entryHasLine;
  private final boolean mayThrow;

  ProbeInserter(MethodVisitor next, Outcome method, int version, int maxLocals, boolean mayThrow) {
    super(Opcodes.ASM9, next);
    this.method = method;
    this.version = version;
    this.token = maxLocals;
    this.mayThrow = mayThrow;
  }

  @Override
  public void visitCode() {
    mv.visitCode();
    mv.visitLabel(entry);
    enter();
    mv.visitVarInsn(Opcodes.ASTORE, token);
    afterEntry();
    mv.visitLabel(body);
  }

  @Override
  public void visitLineNumber(int line, Label start) {
    if (!entryHasLine) {
      entryHasLine = true;
      mv.visitLineNumber(line, entry);
    }
    mv.visitLineNumber(line, start);
  }

  @Override
  public void visitFrame(int type, int count, Object[] locals, int stackCount, Object[] stack) {
    List<Object> extended = withToken(Arrays.asList(locals).subList(0, count));
    extendFrame(extended);
    mv.visitFrame(type, extended.size(), extended.toArray(), stackCount, stack);
  }

  @Override
  public void visitInsn(int opcode) {
    if (opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN) {
      pushExitArguments(opcode);
      beforeReturn();
    }
    mv.visitInsn(opcode);
  }

  @Override
  public void visitMaxs(int maxStack, int maxLocals) {
    addHandlers();
    mv.visitMaxs(Math.max(maxStack + 1, 3), token + 1);
  }

  /** Leaves the token on the stack. */
  void enter() {
    pushId();
    callProbe("enter", "(I)Ljava/lang/Object;");
  }

  void afterEntry() {}

  void extendFrame(List<Object> locals) {}

  void pushExitArguments(int returnOpcode) {
    mv.visitVarInsn(Opcodes.ALOAD, token);
  }

  /** The token is on the stack. */
  void beforeReturn() {
    callProbe("exit", "(Ljava/lang/Object;)V");
  }

  void addHandlers() {
    if (mayThrow) {
      Label handler = startHandler(withToken(List.of()));
      mv.visitTryCatchBlock(body, handler, handler, null);
      rethrow();
    }
  }

  final Label startHandler(List<Object> locals) {
    Label handler = new Label();
    mv.visitLabel(handler);
    if (version >= Opcodes.V1_6) {
      Object[] caught = {"java/lang/Throwable"};
      mv.visitFrame(Opcodes.F_NEW, locals.size(), locals.toArray(), 1, caught);
    }
    return handler;
  }

  void rethrow() {
    mv.visitVarInsn(Opcodes.ALOAD, token);
    pushId();
    callProbe("thrown", "(Ljava/lang/Object;I)V");
    mv.visitInsn(Opcodes.ATHROW);
  }

  final List<Object> withToken(List<Object> locals) {
    List<Object> extended = new ArrayList<>(locals);
    int slots = locals.size();
    for (Object local : locals) {
      slots += local == Opcodes.LONG || local == Opcodes.DOUBLE ? 1 : 0;
    }
    for (; slots < token; slots++) {
      extended.add(Opcodes.TOP);
    }
    extended.add(OBJECT);
    return extended;
  }

  final void pushId() {
    if (method.id <= Short.MAX_VALUE) {
      mv.visitIntInsn(Opcodes.SIPUSH, method.id);
    } else {
      mv.visitLdcInsn(method.id);
    }
  }

  final void callProbe(String name, String descriptor) {
    mv.visitMethodInsn(Opcodes.INVOKESTATIC, PROBE, name, descriptor, false);
  }
}
