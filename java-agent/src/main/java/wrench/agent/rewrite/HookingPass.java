package wrench.agent.rewrite;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Puts hooks into the methods of one class. It changes their bodies and nothing else. */
final class HookingPass extends ClassVisitor {
  private static final String PROBE = "java/lang/WrenchProbe0Hooks";
  private static final String ENTER = "(Ljava/lang/Object;Ljava/lang/Object;I)Ljava/lang/Object;";

  private static final class Site {
    Hook hook;
    String label;
    int access;
    String descriptor;
  }

  private final ClassReader reader;

  /** By the method's place in the class file. */
  private final Map<Integer, List<Site>> sites = new HashMap<>();

  private CodeShapes shapes;
  private int version;
  private int methodIndex = -1;

  HookingPass(ClassReader reader) {
    super(Opcodes.ASM9);
    this.reader = reader;
  }

  void assign(int method, Hook hook, String label) {
    sites.putIfAbsent(method, new ArrayList<>());
    for (Site site : sites.get(method)) {
      if (site.hook == hook) {
        return;
      }
    }
    Site site = new Site();
    site.hook = hook;
    site.label = label;
    sites.get(method).add(site);
  }

  /** Null if no method has a hook. */
  byte[] run() {
    if (sites.isEmpty()) {
      return null;
    }
    shapes = new CodeShapes(reader);
    version = reader.readUnsignedShort(6);
    ClassWriter writer = new ClassWriter(reader, 0);
    cv = writer;
    reader.accept(this, ClassReader.EXPAND_FRAMES);
    return writer.toByteArray();
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] exceptions) {
    methodIndex++;
    MethodVisitor next = super.visitMethod(access, name, descriptor, signature, exceptions);
    List<Site> own = sites.getOrDefault(methodIndex, List.of());
    // The visitor that comes first has the lowest token, so that the later ones extend its frames.
    int token = shapes.maxLocals[methodIndex];
    for (Site site : own) {
      token += site.hook.place == Hook.Place.AROUND ? 1 : 0;
    }
    for (Site site : own) {
      site.access = access;
      site.descriptor = descriptor;
      next =
          site.hook.place == Hook.Place.AROUND
              ? new Around(next, site, version, --token)
              : new Before(next, site);
    }
    return next;
  }

  private static void callEnter(MethodVisitor code, Site site) {
    push(code, site, site.hook.first);
    push(code, site, site.hook.second);
    call(code, site, "enter", ENTER);
  }

  private static void call(MethodVisitor code, Site site, String name, String descriptor) {
    code.visitIntInsn(Opcodes.SIPUSH, site.hook.id);
    code.visitMethodInsn(Opcodes.INVOKESTATIC, PROBE, name, descriptor, false);
  }

  /** A parameter that this overload lacks, or that is no object, is null. */
  private static void push(MethodVisitor code, Site site, int operand) {
    Type[] parameters = Type.getArgumentTypes(site.descriptor);
    if (operand == Hook.LABEL) {
      code.visitLdcInsn(site.label);
    } else if (operand == Hook.SELF) {
      code.visitVarInsn(Opcodes.ALOAD, 0);
    } else if (operand < 0
        || operand >= parameters.length
        || parameters[operand].getSort() < Type.ARRAY) {
      code.visitInsn(Opcodes.ACONST_NULL);
    } else {
      int slot = (site.access & Opcodes.ACC_STATIC) == 0 ? 1 : 0;
      for (int i = 0; i < operand; i++) {
        slot += parameters[i].getSize();
      }
      code.visitVarInsn(Opcodes.ALOAD, slot);
    }
  }

  private static final class Before extends MethodVisitor {
    private final Site site;

    Before(MethodVisitor next, Site site) {
      super(Opcodes.ASM9, next);
      this.site = site;
    }

    @Override
    public void visitCode() {
      mv.visitCode();
      if (site.hook.place == Hook.Place.ENTRY) {
        callEnter(mv, site);
        mv.visitInsn(Opcodes.POP);
      }
    }

    @Override
    public void visitMethodInsn(int opcode, String owner, String name, String type, boolean face) {
      if (site.hook.place == Hook.Place.BEFORE_EACH_RUN
          && owner.equals("java/lang/Runnable")
          && name.equals("run")) {
        mv.visitInsn(Opcodes.DUP);
        mv.visitInsn(Opcodes.ACONST_NULL);
        call(mv, site, "enter", ENTER);
        mv.visitInsn(Opcodes.POP);
      }
      mv.visitMethodInsn(opcode, owner, name, type, face);
    }

    @Override
    public void visitMaxs(int maxStack, int maxLocals) {
      mv.visitMaxs(maxStack + 3, maxLocals);
    }
  }

  private static final class Around extends ProbeInserter {
    private final Site site;

    Around(MethodVisitor next, Site site, int version, int token) {
      super(next, null, version, token, true);
      this.site = site;
    }

    @Override
    void enter() {
      callEnter(mv, site);
    }

    @Override
    void pushExitArguments(int returnOpcode) {
      mv.visitInsn(returnOpcode == Opcodes.ARETURN ? Opcodes.DUP : Opcodes.ACONST_NULL);
      super.pushExitArguments(returnOpcode);
    }

    @Override
    void beforeReturn() {
      call(mv, site, "exit", "(Ljava/lang/Object;Ljava/lang/Object;I)V");
    }

    @Override
    void rethrow() {
      mv.visitVarInsn(Opcodes.ALOAD, token);
      call(mv, site, "thrown", "(Ljava/lang/Object;I)V");
      mv.visitInsn(Opcodes.ATHROW);
    }

    @Override
    public void visitMaxs(int maxStack, int maxLocals) {
      super.visitMaxs(maxStack + 2, maxLocals);
    }
  }
}
