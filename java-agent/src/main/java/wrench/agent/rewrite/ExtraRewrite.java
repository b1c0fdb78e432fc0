package wrench.agent.rewrite;

import org.objectweb.asm.MethodVisitor;

/** A further change to each selected method. It sees the code with the call probes in it. */
public interface ExtraRewrite {
  /** Returns the visitor that takes the method's code and passes it on to {@code next}. */
  MethodVisitor apply(MethodVisitor next, String owner, int classVersion, Outcome method);
}
