package wrench.agent.features.locks;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;
import wrench.agent.rewrite.Outcome;

/**
 * Puts probes around one method's locking. They add no branch, and their locals live only across
 * one call, so the method's frames stay as they are.
 */
final class LockProbes {
  private static final String PROBE = "java/lang/WrenchProbe0Locks";
  private static final String BEFORE = "(Ljava/lang/Object;I)Ljava/lang/Object;";

  private final MethodNode method;
  private final InsnList code;
  private final String owner;
  private final int version;
  private final Outcome outcome;
  private final int firstFreeLocal;
  private boolean changed;

  LockProbes(MethodNode method, String owner, int version, Outcome outcome) {
    this.method = method;
    this.owner = owner;
    this.version = version;
    this.outcome = outcome;
    code = method.instructions;
    firstFreeLocal = method.maxLocals;
  }

  void insert() {
    List<AbstractInsnNode> monitors = new ArrayList<>();
    List<MethodInsnNode> calls = new ArrayList<>();
    for (AbstractInsnNode at : code) {
      if (at.getOpcode() == Opcodes.MONITORENTER || at.getOpcode() == Opcodes.MONITOREXIT) {
        monitors.add(at);
      } else if (at instanceof MethodInsnNode) {
        calls.add((MethodInsnNode) at);
      }
    }
    if (!monitors.isEmpty() && !traceBlocks(monitors)) {
      caution(
          "its synchronized blocks are not traced: a probe would keep the JIT from compiling it");
    }
    for (MethodInsnNode call : calls) {
      int operation = LockCalls.operationOf(call);
      // A collection's calls of its own helpers take no lock.
      boolean internal = LockCalls.isOnCollection(operation) && call.owner.equals(owner);
      if (operation != LockCalls.NONE && !internal) {
        traceCall(call, operation);
      }
    }
    if ((method.access & Opcodes.ACC_SYNCHRONIZED) != 0 && method.name.charAt(0) != '<') {
      traceMethod();
    }
    method.maxStack += changed ? 4 : 0;
  }

  /** All of them or none, since a thread's holds must pair up. */
  private boolean traceBlocks(List<AbstractInsnNode> monitors) {
    MonitorFlow flow = new MonitorFlow(method);
    List<AbstractInsnNode> probedBefore = new ArrayList<>();
    Map<AbstractInsnNode, Integer> probedAfter = new LinkedHashMap<>();
    for (AbstractInsnNode at : monitors) {
      boolean enters = at.getOpcode() == Opcodes.MONITORENTER;
      if (!flow.isReached(at)) {
        continue;
      }
      if (enters || flow.allowsCallAt(at)) {
        probedBefore.add(at);
      }
      if (enters || !flow.allowsCallAt(at)) {
        probedAfter.put(
            flow.firstPlaceAfter(at),
            enters ? LockOperation.ENTER_BLOCK : LockOperation.LEAVE_BLOCK);
      }
    }
    if (probedAfter.containsKey(null)) {
      return false;
    }
    for (Map.Entry<AbstractInsnNode, Integer> place : probedAfter.entrySet()) {
      insertAfter(place.getKey(), event(new InsnNode(Opcodes.ACONST_NULL), place.getValue()));
    }
    for (AbstractInsnNode at : probedBefore) {
      boolean enters = at.getOpcode() == Opcodes.MONITORENTER;
      int operation = enters ? LockOperation.WANT_BLOCK : LockOperation.LEAVE_BLOCK;
      code.insertBefore(at, event(new InsnNode(Opcodes.DUP), operation));
    }
    return true;
  }

  /** The probe gets the next instruction's handlers, but not the jumps that lead to that one. */
  private void insertAfter(AbstractInsnNode previous, InsnList probe) {
    LabelNode edge = new LabelNode();
    for (AbstractInsnNode at = previous.getNext(); at.getOpcode() < 0; at = at.getNext()) {
      for (TryCatchBlockNode block : method.tryCatchBlocks) {
        block.start = block.start == at ? edge : block.start;
        block.end = block.end == at ? edge : block.end;
      }
    }
    probe.insert(edge);
    code.insert(previous, probe);
  }

  private void traceCall(MethodInsnNode call, int operation) {
    Type[] arguments = Type.getArgumentTypes(call.desc);
    InsnList before = new InsnList();
    InsnList reload = new InsnList();
    int token = firstFreeLocal;
    int local = token + 1;
    for (Type argument : arguments) {
      before.insert(new VarInsnNode(argument.getOpcode(Opcodes.ISTORE), local));
      reload.add(new VarInsnNode(argument.getOpcode(Opcodes.ILOAD), local));
      if (argument.getSort() >= Type.ARRAY && version <= Opcodes.V1_6) {
        // The old verifier loads the classes that meet in one local, even those of an absent jar.
        before.insert(new TypeInsnNode(Opcodes.CHECKCAST, "java/lang/Object"));
        reload.add(new TypeInsnNode(Opcodes.CHECKCAST, argument.getInternalName()));
      }
      local += argument.getSize();
    }
    method.maxLocals = Math.max(method.maxLocals, local);
    String probe = LockCalls.isOnCollection(operation) ? "beforeCollection" : "before";
    before.add(new InsnNode(Opcodes.DUP));
    before.add(call(probe, BEFORE, operation));
    before.add(new VarInsnNode(Opcodes.ASTORE, token));
    before.add(reload);
    code.insertBefore(call, before);
    if (!LockCalls.isInstant(operation)) {
      InsnList after = whetherWon(call);
      after.add(new VarInsnNode(Opcodes.ALOAD, token));
      after.add(call("after", "(ILjava/lang/Object;I)V", operation));
      code.insert(call, after);
    }
  }

  private static InsnList whetherWon(MethodInsnNode call) {
    InsnList result = new InsnList();
    if (!call.name.startsWith("try")) {
      result.add(new InsnNode(Opcodes.ICONST_1));
    } else if (call.desc.endsWith(")Z")) {
      result.add(new InsnNode(Opcodes.DUP));
    } else {
      result.add(new InsnNode(Opcodes.DUP2));
      result.add(new InsnNode(Opcodes.LCONST_0));
      result.add(new InsnNode(Opcodes.LCMP));
    }
    return result;
  }

  private void traceMethod() {
    boolean isStatic = (method.access & Opcodes.ACC_STATIC) != 0;
    if (isStatic && version < Opcodes.V1_5) {
      caution("its lock is not traced: a class file this old cannot name its own class");
      return;
    }
    int firstLine = -1;
    for (AbstractInsnNode at : code.toArray()) {
      if (at.getOpcode() >= Opcodes.IRETURN && at.getOpcode() <= Opcodes.RETURN) {
        code.insertBefore(at, event(new InsnNode(Opcodes.ACONST_NULL), LockOperation.LEAVE_METHOD));
      } else if (firstLine < 0 && at instanceof LineNumberNode) {
        firstLine = ((LineNumberNode) at).line;
      }
    }
    LabelNode start = new LabelNode();
    LabelNode body = new LabelNode();
    InsnList entry =
        event(
            isStatic
                ? new LdcInsnNode(Type.getObjectType(owner))
                : new VarInsnNode(Opcodes.ALOAD, 0),
            LockOperation.ENTER_METHOD);
    if (firstLine >= 0) {
      entry.insert(new LineNumberNode(firstLine, start));
    }
    entry.insert(start);
    entry.add(body);
    code.insert(entry);
    LabelNode handler = new LabelNode();
    code.add(handler);
    if (version >= Opcodes.V1_6) {
      Object[] caught = {"java/lang/Throwable"};
      code.add(new FrameNode(Opcodes.F_NEW, 0, new Object[0], 1, caught));
    }
    code.add(event(new InsnNode(Opcodes.ACONST_NULL), LockOperation.LEAVE_METHOD));
    code.add(new InsnNode(Opcodes.ATHROW));
    method.tryCatchBlocks.add(new TryCatchBlockNode(body, handler, handler, null));
  }

  private InsnList event(AbstractInsnNode pushTarget, int operation) {
    InsnList probe = call("before", BEFORE, operation);
    probe.insert(pushTarget);
    probe.add(new InsnNode(Opcodes.POP));
    return probe;
  }

  private InsnList call(String name, String descriptor, int operation) {
    boolean inJdk =
        owner.startsWith("java/") || owner.startsWith("jdk/") || owner.startsWith("sun/");
    InsnList call = new InsnList();
    call.add(new LdcInsnNode(LockOperation.site(outcome.id, inJdk, operation)));
    call.add(new MethodInsnNode(Opcodes.INVOKESTATIC, PROBE, name, descriptor, false));
    changed = true;
    return call;
  }

  private void caution(String reason) {
    outcome.reason = outcome.reason == null ? reason : outcome.reason + "; " + reason;
  }
}
