package wrench.agent.rewrite;

import java.util.HashSet;
import java.util.Set;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.AnalyzerException;

/** One attempt at a class. A method that turns out unfit is noted for the next attempt. */
final class RewritingPass extends ClassVisitor {
  private static final int MOST_COMPILED_BYTES = 8000;

  /** Only code this short is worth buffering to see whether it can do without a handler. */
  private static final int SMALL_METHOD_BYTES = 24;

  private final ClassRewriter job;
  private final ClassReader reader;
  private final CodeShapes shapes;
  private final Set<String> ownFields = new HashSet<>();
  private String owner;
  private int version;
  private int methodIndex = -1;
  private boolean changed;

  RewritingPass(ClassRewriter job, ClassReader reader) {
    super(Opcodes.ASM9, new ClassWriter(reader, 0));
    this.job = job;
    this.reader = reader;
    this.shapes = new CodeShapes(reader);
  }

  byte[] run() {
    reader.accept(this, ClassReader.EXPAND_FRAMES);
    return changed ? ((ClassWriter) cv).toByteArray() : null;
  }

  @Override
  public void visit(
      int version, int access, String name, String signature, String parent, String[] interfaces) {
    this.version = version & 0xFFFF;
    this.owner = name;
    super.visit(version, access, name, signature, parent, interfaces);
  }

  @Override
  public void visitSource(String source, String debug) {
    job.sourceFile = source;
    super.visitSource(source, debug);
  }

  @Override
  public FieldVisitor visitField(
      int access, String name, String descriptor, String signature, Object value) {
    if ((access & Opcodes.ACC_STATIC) == 0) {
      ownFields.add(name);
    }
    return super.visitField(access, name, descriptor, signature, value);
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] exceptions) {
    methodIndex++;
    MethodVisitor writer = super.visitMethod(access, name, descriptor, signature, exceptions);
    if (!job.selector.selectsMethod(job.className, name, job.jdk)) {
      return writer;
    }
    Outcome method = new Outcome(access, name, descriptor);
    job.outcomes.add(method);
    method.id = job.ids.of(name, descriptor);
    String reason = job.unfit.isEmpty() ? null : job.unfit.get(name + descriptor);
    if (method.id < 0) {
      reason = "the agent has no room for more methods";
    } else if (reason == null) {
      reason = SkipRules.forMethod(job.className, method, shapes.length[methodIndex]);
    }
    if (reason != null) {
      method.skip(reason);
      return writer;
    }
    method.reason = SkipRules.caveat(method);
    return new Selected(writer, method);
  }

  private MethodVisitor withArrayProbes(MethodVisitor next, Outcome method) {
    if (!job.withoutArrays.isEmpty()
        && job.withoutArrays.contains(method.name + method.descriptor)) {
      method.reason = SkipRules.ARRAYS_NOT_COUNTED;
      return next;
    }
    return new ArrayProbes(next, method);
  }

  private MethodVisitor withProbes(MethodVisitor next, Outcome method) {
    int maxLocals = shapes.maxLocals[methodIndex];
    if (!method.isConstructor() && shapes.length[methodIndex] > SMALL_METHOD_BYTES) {
      return new ProbeInserter(next, method, version, maxLocals, true);
    }
    return new MethodNode(Opcodes.ASM9, method.access, method.name, method.descriptor, null, null) {
      @Override
      public void visitEnd() {
        if (!method.isConstructor()) {
          boolean mayThrow = Throwing.mayThrow(this, owner, ownFields);
          accept(new ProbeInserter(next, method, version, maxLocals, mayThrow));
          return;
        }
        try {
          ConstructorFlow flow = new ConstructorFlow(owner, this);
          accept(new ConstructorInserter(next, method, version, owner, this, flow));
        } catch (AnalyzerException obscure) {
          job.unfit.put(name + desc, "its call of super(...) cannot be found");
          accept(next);
        }
      }
    };
  }

  /**
   * Passes a method's annotations on, and then its code through the probes unless they forbid it.
   */
  private final class Selected extends MethodVisitor {
    private final Outcome method;

    Selected(MethodVisitor writer, Outcome method) {
      super(Opcodes.ASM9, writer);
      this.method = method;
    }

    @Override
    public AnnotationVisitor visitAnnotation(String descriptor, boolean visible) {
      String reason =
          job.jdk && job.countCalls
              ? SkipRules.forAnnotation(job.className, method, descriptor)
              : null;
      if (reason != null) {
        method.skip(reason);
      }
      return super.visitAnnotation(descriptor, visible);
    }

    @Override
    public void visitCode() {
      if (!method.skipped && (job.countCalls || !job.extras.isEmpty())) {
        changed = true;
        mv = new SizeCheck(mv, method, shapes.length[methodIndex]);
        for (int i = 0; i < job.extras.size(); i++) {
          mv = job.extras.get(i).apply(mv, owner, version, method);
        }
        mv = job.countCalls ? withProbes(withArrayProbes(mv, method), method) : mv;
      }
      super.visitCode();
    }

    @Override
    public void visitLineNumber(int line, Label start) {
      method.firstLine = Math.min(method.firstLine, line);
      method.lastLine = Math.max(method.lastLine, line);
      super.visitLineNumber(line, start);
    }
  }

  private final class SizeCheck extends MethodVisitor {
    private final Outcome method;
    private final int lengthBefore;

    SizeCheck(MethodVisitor writer, Outcome method, int lengthBefore) {
      super(Opcodes.ASM9, writer);
      this.method = method;
      this.lengthBefore = lengthBefore;
    }

    @Override
    public void visitMaxs(int maxStack, int maxLocals) {
      Label end = new Label();
      super.visitLabel(end);
      String key = method.name + method.descriptor;
      if (maxLocals > 0xFFFF || maxStack > 0xFFFF) {
        job.outgrew(key, SkipRules.TOO_LARGE);
      } else if (lengthBefore <= MOST_COMPILED_BYTES
          && end.getOffset() > MOST_COMPILED_BYTES
          && !method.name.equals("<clinit>")) {
        job.outgrew(key, SkipRules.TOO_LARGE_TO_COMPILE);
      }
      super.visitMaxs(maxStack, maxLocals);
    }
  }
}
