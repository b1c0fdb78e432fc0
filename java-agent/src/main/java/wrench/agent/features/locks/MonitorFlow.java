package wrench.agent.features.locks;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import wrench.agent.rewrite.Throwing;

/**
 * How many monitors a method holds at each instruction. HotSpot compiles a method only if whatever
 * can throw reaches a handler that expects as many, so this says where a probe may go.
 */
final class MonitorFlow {
  private static final int UNREACHED = -1;

  private final MethodNode method;
  private final InsnList code;
  private final int[] depths;
  private final Deque<AbstractInsnNode> pending = new ArrayDeque<>();

  /** The method must not change while this is in use. */
  MonitorFlow(MethodNode method) {
    this.method = method;
    code = method.instructions;
    depths = new int[code.size()];
    Arrays.fill(depths, UNREACHED);
    reach(code.getFirst(), 0);
    follow();
    // HotSpot knows that a matched exit cannot throw, but an empty block's handler has no other way
    // in.
    for (AbstractInsnNode at : code) {
      if (at.getOpcode() == Opcodes.MONITOREXIT && isReached(at)) {
        reachHandlers(at);
        follow();
      }
    }
  }

  boolean isReached(AbstractInsnNode at) {
    return depthAt(at) != UNREACHED;
  }

  /** Whether a call may stand just before the instruction, under the same handlers. */
  boolean allowsCallAt(AbstractInsnNode at) {
    for (TryCatchBlockNode block : covering(at)) {
      // C1 refuses a handler that can throw to itself.
      boolean inOwnHandler =
          covers(block, block.handler) && code.indexOf(block.handler) <= code.indexOf(at);
      if (inOwnHandler || (isReached(block.handler) && depthAt(block.handler) != depthAt(at))) {
        return false;
      }
      if (block.type == null) {
        return true;
      }
    }
    return depthAt(at) == 0;
  }

  /**
   * The last instruction before the first place, after this one, where a call may stand and runs
   * once for each run of it. Null if there is no such place.
   */
  AbstractInsnNode firstPlaceAfter(AbstractInsnNode instruction) {
    AbstractInsnNode last = instruction;
    boolean mayBeJumpedTo = false;
    for (AbstractInsnNode at = last.getNext(); at != null; at = at.getNext()) {
      mayBeJumpedTo |= at instanceof FrameNode;
      if (at.getOpcode() >= 0) {
        if (allowsCallAt(at)) {
          return last;
        }
        if (mayBeJumpedTo || !onlyMovesValues(at.getOpcode())) {
          return null;
        }
        last = at;
      }
    }
    return null;
  }

  private static boolean onlyMovesValues(int opcode) {
    return opcode <= Opcodes.ACONST_NULL
        || opcode == Opcodes.POP
        || opcode == Opcodes.ALOAD
        || opcode == Opcodes.ASTORE;
  }

  private void follow() {
    while (!pending.isEmpty()) {
      AbstractInsnNode at = pending.pop();
      int opcode = at.getOpcode();
      int depth = depthAt(at);
      if (opcode == Opcodes.MONITOREXIT) {
        reach(at.getNext(), Math.max(depth - 1, 0));
        continue;
      }
      if (!Throwing.isHarmless(at)) {
        reachHandlers(at);
      }
      for (LabelNode target : targetsOf(at)) {
        reach(target, depth);
      }
      if (!endsFlow(opcode)) {
        reach(at.getNext(), opcode == Opcodes.MONITORENTER ? depth + 1 : depth);
      }
    }
  }

  private void reachHandlers(AbstractInsnNode at) {
    for (TryCatchBlockNode block : covering(at)) {
      reach(block.handler, depthAt(at));
      if (block.type == null) {
        return;
      }
    }
  }

  private void reach(AbstractInsnNode at, int depth) {
    if (at != null && !isReached(at)) {
      depths[code.indexOf(at)] = depth;
      pending.push(at);
    }
  }

  private int depthAt(AbstractInsnNode at) {
    return depths[code.indexOf(at)];
  }

  private List<TryCatchBlockNode> covering(AbstractInsnNode at) {
    List<TryCatchBlockNode> blocks = new ArrayList<>();
    for (TryCatchBlockNode block : method.tryCatchBlocks) {
      if (covers(block, at)) {
        blocks.add(block);
      }
    }
    return blocks;
  }

  private boolean covers(TryCatchBlockNode block, AbstractInsnNode at) {
    int index = code.indexOf(at);
    return code.indexOf(block.start) <= index && index < code.indexOf(block.end);
  }

  private static boolean endsFlow(int opcode) {
    return opcode == Opcodes.GOTO
        || opcode == Opcodes.ATHROW
        || (opcode >= Opcodes.RET && opcode <= Opcodes.RETURN);
  }

  private static List<LabelNode> targetsOf(AbstractInsnNode at) {
    List<LabelNode> targets = new ArrayList<>(0);
    if (at instanceof JumpInsnNode) {
      targets.add(((JumpInsnNode) at).label);
    } else if (at instanceof TableSwitchInsnNode) {
      targets.addAll(((TableSwitchInsnNode) at).labels);
      targets.add(((TableSwitchInsnNode) at).dflt);
    } else if (at instanceof LookupSwitchInsnNode) {
      targets.addAll(((LookupSwitchInsnNode) at).labels);
      targets.add(((LookupSwitchInsnNode) at).dflt);
    }
    return targets;
  }
}
