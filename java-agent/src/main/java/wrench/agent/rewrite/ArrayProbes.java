package wrench.agent.rewrite;

import static wrench.agent.boot.WrenchProbe0Arrays.ELEMENT_SHIFT;
import static wrench.agent.boot.WrenchProbe0Arrays.LINE_SHIFT;
import static wrench.agent.boot.WrenchProbe0Arrays.METHOD_SHIFT;

import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Puts a probe after each instruction that makes an array. It adds no branch and no local. */
final class ArrayProbes extends MethodVisitor {
  /** In the order of the operands of {@code newarray}, from {@code T_BOOLEAN}. */
  private static final String PRIMITIVES = "ZCFDBSIJ";

  private static final int OPERAND_SLOTS = 5;

  private final Outcome method;
  private final List<String> elements = new ArrayList<>();
  private int line;

  ArrayProbes(MethodVisitor next, Outcome method) {
    super(Opcodes.ASM9, next);
    this.method = method;
  }

  @Override
  public void visitLineNumber(int number, Label start) {
    line = number & 0xFFFF;
    mv.visitLineNumber(number, start);
  }

  @Override
  public void visitIntInsn(int opcode, int operand) {
    mv.visitIntInsn(opcode, operand);
    if (opcode == Opcodes.NEWARRAY) {
      probe("[" + PRIMITIVES.charAt(operand - Opcodes.T_BOOLEAN), 1);
    }
  }

  @Override
  public void visitTypeInsn(int opcode, String type) {
    mv.visitTypeInsn(opcode, type);
    if (opcode == Opcodes.ANEWARRAY) {
      probe(type.startsWith("[") ? "[" + type : "[L" + type + ";", 1);
    }
  }

  @Override
  public void visitMultiANewArrayInsn(String descriptor, int levels) {
    mv.visitMultiANewArrayInsn(descriptor, levels);
    probe(descriptor, levels);
  }

  @Override
  public void visitMaxs(int maxStack, int maxLocals) {
    mv.visitMaxs(maxStack + (elements.isEmpty() ? 0 : OPERAND_SLOTS), maxLocals);
  }

  private void probe(String descriptor, int levels) {
    int dimensions = descriptor.lastIndexOf('[') + 1;
    String element = descriptor.substring(dimensions).replace('/', '.');
    if (!elements.contains(element)) {
      elements.add(element);
    }
    mv.visitInsn(Opcodes.DUP);
    if (levels == 1) {
      mv.visitInsn(Opcodes.ARRAYLENGTH);
    } else {
      mv.visitIntInsn(Opcodes.SIPUSH, levels);
    }
    mv.visitLdcInsn(
        (long) method.id << METHOD_SHIFT
            | (long) line << LINE_SHIFT
            | (long) elements.indexOf(element) << ELEMENT_SHIFT
            | dimensions);
    mv.visitLdcInsn(element);
    mv.visitMethodInsn(
        Opcodes.INVOKESTATIC,
        ProbeInserter.PROBE,
        levels == 1 ? "array" : "arrayOfArrays",
        (levels == 1 ? "(I" : "(Ljava/lang/Object;I") + "JLjava/lang/String;)V",
        false);
  }
}
