package hazards;

import java.lang.invoke.MethodHandles;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Makes one instance each of many new subclasses, as a script engine does. */
public class Generated {
  public static void main(String[] arguments) throws ReflectiveOperationException {
    for (int i = Integer.parseInt(arguments[0]); i > 0; i--) {
      ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
      writer.visit(Opcodes.V1_8, 0, "hazards/Script" + i, null, "hazards/Generated", null);
      MethodVisitor code = writer.visitMethod(0, "<init>", "()V", null, null);
      code.visitVarInsn(Opcodes.ALOAD, 0);
      code.visitMethodInsn(Opcodes.INVOKESPECIAL, "hazards/Generated", "<init>", "()V", false);
      code.visitInsn(Opcodes.RETURN);
      code.visitMaxs(0, 0);
      MethodHandles.lookup().defineClass(writer.toByteArray()).getDeclaredConstructor().newInstance();
    }
  }
}
