package wrench.agent.rewrite;

import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Finds code that cannot throw. It needs no handler, and each byte saved helps it to be inlined.
 */
public final class Throwing {
  private Throwing() {}

  /** {@code ownFields} are the names of the instance fields that the method's class declares. */
  public static boolean mayThrow(MethodNode method, String owner, Set<String> ownFields) {
    if ((method.access & Opcodes.ACC_SYNCHRONIZED) != 0) {
      return true;
    }
    boolean hasThis = (method.access & Opcodes.ACC_STATIC) == 0;
    for (AbstractInsnNode at = method.instructions.getFirst(); at != null; at = at.getNext()) {
      boolean readsOwnField =
          hasThis
              && at.getOpcode() == Opcodes.GETFIELD
              && usesSlotZero(at.getPrevious(), Opcodes.ALOAD)
              && ((FieldInsnNode) at).owner.equals(owner)
              && ownFields.contains(((FieldInsnNode) at).name);
      if (usesSlotZero(at, Opcodes.ASTORE) || !(readsOwnField || isHarmless(at))) {
        return true;
      }
    }
    return false;
  }

  public static boolean isHarmless(AbstractInsnNode instruction) {
    int opcode = instruction.getOpcode();
    switch (opcode) {
      case Opcodes.LDC:
        return ((LdcInsnNode) instruction).cst instanceof Number;
      case Opcodes.IDIV:
      case Opcodes.LDIV:
      case Opcodes.IREM:
      case Opcodes.LREM:
        return false;
      default:
        boolean onArray =
            (opcode >= Opcodes.IALOAD && opcode <= Opcodes.SALOAD)
                || (opcode >= Opcodes.IASTORE && opcode <= Opcodes.SASTORE);
        return !onArray && (opcode <= Opcodes.RETURN || opcode >= Opcodes.IFNULL);
    }
  }

  private static boolean usesSlotZero(AbstractInsnNode instruction, int opcode) {
    return instruction.getOpcode() == opcode && ((VarInsnNode) instruction).var == 0;
  }
}
