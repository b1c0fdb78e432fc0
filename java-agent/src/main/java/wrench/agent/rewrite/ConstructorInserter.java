package wrench.agent.rewrite;

import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import wrench.agent.rewrite.ConstructorFlow.Phase;

/**
 * Probes for a constructor. The verifier lets no handler cover {@code super(...)}, so the code on
 * either side gets its own. A copy of {@code this} gives the runtime class even where the compiler
 * reused its slot; the instance itself never reaches a probe.
 */
final class ConstructorInserter extends ProbeInserter {
  private final String owner;
  private final int self;
  private final List<Label> before = new ArrayList<>();
  private final List<Label> after = new ArrayList<>();
  private final List<Label> takeBacks = new ArrayList<>();

  /** Marks up the constructor, which must then be replayed into this visitor. */
  ConstructorInserter(
      MethodVisitor next,
      Outcome method,
      int version,
      String owner,
      MethodNode constructor,
      ConstructorFlow flow) {
    super(next, method, version, constructor.maxLocals, true);
    this.owner = owner;
    this.self = token + 1;
    method.delegates = !flow.initialisers.isEmpty();
    for (MethodInsnNode initialiser : flow.initialisers) {
      method.delegates &= initialiser.owner.equals(owner);
      method.mayAbort |= !initialiser.owner.equals(OBJECT);
    }
    markRanges(constructor.instructions, flow.phases);
    for (MethodInsnNode initialiser : flow.initialisers) {
      // With both kinds of call it counts at its return, so what this(...) counted goes back.
      if (!method.delegates && initialiser.owner.equals(owner)) {
        LabelNode mark = new LabelNode();
        constructor.instructions.insert(initialiser, mark);
        takeBacks.add(mark.getLabel());
      }
    }
  }

  @Override
  public void visitLabel(Label label) {
    mv.visitLabel(label);
    if (takeBacks.contains(label)) {
      takeBack();
    }
  }

  @Override
  public void visitMaxs(int maxStack, int maxLocals) {
    addHandlers();
    mv.visitMaxs(maxStack + 4, self + 1);
  }

  @Override
  void afterEntry() {
    mv.visitVarInsn(Opcodes.ALOAD, 0);
    mv.visitVarInsn(Opcodes.ASTORE, self);
  }

  @Override
  void extendFrame(List<Object> locals) {
    locals.add(locals.contains(Opcodes.UNINITIALIZED_THIS) ? Opcodes.UNINITIALIZED_THIS : owner);
  }

  @Override
  void beforeReturn() {
    pushId();
    pushRuntimeClass();
    if (method.delegates || version < Opcodes.V1_5) {
      mv.visitInsn(Opcodes.ACONST_NULL);
    } else {
      mv.visitLdcInsn(Type.getObjectType(owner));
    }
    callProbe("made", "(Ljava/lang/Object;ILjava/lang/Class;Ljava/lang/Class;)V");
  }

  @Override
  void addHandlers() {
    if (!before.isEmpty()) {
      cover(before, Opcodes.UNINITIALIZED_THIS);
      rethrow();
    }
    if (!after.isEmpty()) {
      cover(after, owner);
      if (method.delegates) {
        takeBack();
      }
      rethrow();
    }
  }

  private void cover(List<Label> bounds, Object selfType) {
    List<Object> locals = withToken(List.of());
    locals.add(selfType);
    Label handler = startHandler(locals);
    for (int i = 0; i < bounds.size(); i += 2) {
      mv.visitTryCatchBlock(bounds.get(i), bounds.get(i + 1), handler, null);
    }
  }

  private void takeBack() {
    mv.visitVarInsn(Opcodes.ALOAD, token);
    pushId();
    pushRuntimeClass();
    callProbe("unmade", "(Ljava/lang/Object;ILjava/lang/Class;)V");
  }

  private void pushRuntimeClass() {
    mv.visitVarInsn(Opcodes.ALOAD, self);
    mv.visitMethodInsn(Opcodes.INVOKEVIRTUAL, OBJECT, "getClass", "()Ljava/lang/Class;", false);
  }

  /** Brackets each run of instructions in one phase, unless it only moves values about. */
  private void markRanges(InsnList instructions, Phase[] phases) {
    AbstractInsnNode[] code = instructions.toArray();
    int first = -1;
    int last = -1;
    boolean mayThrow = false;
    for (int i = 0; i <= code.length; i++) {
      if (i < code.length && code[i].getOpcode() < 0) {
        continue;
      }
      if (first >= 0 && (i == code.length || phases[i] != phases[first])) {
        if (phases[first] == Phase.AFTER || (phases[first] == Phase.BEFORE && mayThrow)) {
          LabelNode start = new LabelNode();
          LabelNode end = new LabelNode();
          instructions.insertBefore(code[first], start);
          instructions.insert(code[last], end);
          List<Label> bounds = phases[first] == Phase.AFTER ? after : before;
          bounds.add(start.getLabel());
          bounds.add(end.getLabel());
        }
        first = -1;
        mayThrow = false;
      }
      if (i < code.length) {
        first = first < 0 ? i : first;
        last = i;
        mayThrow |= !Throwing.isHarmless(code[i]);
      }
    }
  }
}
