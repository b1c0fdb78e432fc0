package wrench.agent.rewrite;

import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicInterpreter;
import org.objectweb.asm.tree.analysis.BasicValue;
import org.objectweb.asm.tree.analysis.Frame;
import org.objectweb.asm.tree.analysis.Interpreter;

/** Finds a constructor's calls of {@code super} or {@code this}, and what runs before and after. */
final class ConstructorFlow {
  enum Phase {
    BEFORE,
    INITIALISING,
    AFTER,
    /** Unreachable, or in an old class's handler that code on both sides of the call reaches. */
    UNKNOWN
  }

  private static final BasicValue BLANK_THIS = new BasicValue(Type.getObjectType("blank this"));

  /** For each node of the instruction list. */
  final Phase[] phases;

  final List<MethodInsnNode> initialisers = new ArrayList<>();

  ConstructorFlow(String owner, MethodNode constructor) throws AnalyzerException {
    AbstractInsnNode[] code = constructor.instructions.toArray();
    phases = new Phase[code.length];
    int straight = initialiserInStraightCode(constructor, code);
    Frame<BasicValue>[] frames = straight >= 0 ? null : analyse(owner, constructor);
    for (int i = 0; i < code.length; i++) {
      if (frames == null) {
        phases[i] = i < straight ? Phase.BEFORE : i > straight ? Phase.AFTER : Phase.INITIALISING;
      } else {
        phases[i] = phase(frames[i], code[i]);
      }
      if (phases[i] == Phase.INITIALISING) {
        initialisers.add((MethodInsnNode) code[i]);
      }
    }
  }

  /** Nearly every constructor reaches the call without a branch, and needs no data flow. */
  private static int initialiserInStraightCode(MethodNode constructor, AbstractInsnNode[] code) {
    int end = code.length;
    for (TryCatchBlockNode block : constructor.tryCatchBlocks) {
      end = Math.min(end, constructor.instructions.indexOf(block.start));
    }
    for (int i = 0; i < end; i++) {
      int opcode = code[i].getOpcode();
      boolean branches =
          (opcode >= Opcodes.IFEQ && opcode <= Opcodes.RETURN)
              || opcode == Opcodes.ATHROW
              || opcode >= Opcodes.IFNULL;
      if (branches || opcode == Opcodes.NEW) {
        return -1;
      }
      if (isInit(code[i])) {
        return i;
      }
    }
    return -1;
  }

  private static Phase phase(Frame<BasicValue> frame, AbstractInsnNode instruction) {
    if (frame == null) {
      return Phase.UNKNOWN;
    }
    if (initialisesThis(frame, instruction)) {
      return Phase.INITIALISING;
    }
    BasicValue self = frame.getLocal(frame.getLocals() - 1);
    return self == BLANK_THIS ? Phase.BEFORE : self.isReference() ? Phase.AFTER : Phase.UNKNOWN;
  }

  private static boolean isInit(AbstractInsnNode instruction) {
    return instruction.getOpcode() == Opcodes.INVOKESPECIAL
        && ((MethodInsnNode) instruction).name.equals("<init>");
  }

  private static boolean initialisesThis(Frame<BasicValue> frame, AbstractInsnNode instruction) {
    if (!isInit(instruction)) {
      return false;
    }
    int arguments = Type.getArgumentCount(((MethodInsnNode) instruction).desc);
    return frame.getStack(frame.getStackSize() - 1 - arguments) == BLANK_THIS;
  }

  /** A spare last local follows {@code this}, whatever the code does with the others. */
  private static Frame<BasicValue>[] analyse(String owner, MethodNode constructor)
      throws AnalyzerException {
    int spare = constructor.maxLocals++;
    BasicInterpreter values =
        new BasicInterpreter(Opcodes.ASM9) {
          @Override
          public BasicValue newParameterValue(boolean isInstanceMethod, int local, Type type) {
            return local == 0 ? BLANK_THIS : newValue(type);
          }

          @Override
          public BasicValue newEmptyValue(int local) {
            return local == spare ? BLANK_THIS : newValue(null);
          }
        };
    try {
      return new Analyzer<BasicValue>(values) {
        @Override
        protected Frame<BasicValue> newFrame(int locals, int stack) {
          return new InitialisingFrame(locals, stack);
        }

        @Override
        protected Frame<BasicValue> newFrame(Frame<? extends BasicValue> frame) {
          return newFrame(frame.getLocals(), frame.getMaxStackSize()).init(frame);
        }
      }.analyze(owner, constructor);
    } finally {
      constructor.maxLocals--;
    }
  }

  private static final class InitialisingFrame extends Frame<BasicValue> {
    InitialisingFrame(int locals, int stack) {
      super(locals, stack);
    }

    @Override
    public void execute(AbstractInsnNode instruction, Interpreter<BasicValue> interpreter)
        throws AnalyzerException {
      boolean initialises = initialisesThis(this, instruction);
      super.execute(instruction, interpreter);
      for (int i = 0; initialises && i < getLocals(); i++) {
        setLocal(i, initialised(getLocal(i)));
      }
      for (int i = 0; initialises && i < getStackSize(); i++) {
        setStack(i, initialised(getStack(i)));
      }
    }

    private static BasicValue initialised(BasicValue value) {
      return value == BLANK_THIS ? BasicValue.REFERENCE_VALUE : value;
    }
  }
}
