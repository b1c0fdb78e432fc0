package wrench.agent.features.locks;

import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.MethodNode;
import wrench.agent.rewrite.ExtraRewrite;
import wrench.agent.rewrite.Outcome;

/** The rewriting that {@code locks: trace} adds to each included method. */
public final class LockRewrite implements ExtraRewrite {
  public LockRewrite() {
    // The transformer must not load a class of its own while another is loading.
    MethodNode rehearsal = new MethodNode(Opcodes.ACC_SYNCHRONIZED, "run", "()V", null, null);
    MethodVisitor code =
        apply(rehearsal, "A", Opcodes.V11, new Outcome(rehearsal.access, "run", "()V"));
    code.visitInsn(Opcodes.MONITORENTER);
    code.visitMethodInsn(Opcodes.INVOKEVIRTUAL, "A", "wait", "(J)V", false);
    code.visitInsn(Opcodes.MONITOREXIT);
    code.visitInsn(Opcodes.RETURN);
    code.visitEnd();
  }

  @Override
  public MethodVisitor apply(MethodVisitor next, String owner, int classVersion, Outcome method) {
    if (owner.startsWith("java/util/concurrent/locks/")) {
      return next;
    }
    return new MethodNode(Opcodes.ASM9, method.access, method.name, method.descriptor, null, null) {
      @Override
      public void visitEnd() {
        new LockProbes(this, owner, classVersion, method).insert();
        accept(next);
      }
    };
  }
}
