package hazards;

import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;

/** Valid bytecode that javac never writes. Each class is a Runnable named hazards.Odd-something. */
public class OddBytecode implements Runnable {
  private static final String OBJECT = "java/lang/Object";
  private static final Object[] NONE = {};

  private final List<Runnable> programs = new ArrayList<>();
  private ClassWriter writer;
  private String name;

  OddBytecode() throws ReflectiveOperationException {
    reusedSlots();
    severalInitialisers();
    thisInAnotherSlot();
    subroutine(V1_1);
    subroutine(V1_6);
    handlerAroundSuper();
    missingTypeInFrame();
    largeMethods();
    coroutine();
  }

  @Override
  public void run() {
    programs.forEach(Runnable::run);
  }

  static void loadClassFromTheFuture() throws ReflectiveOperationException {
    ClassWriter future = new ClassWriter(0);
    future.visit(120, ACC_PUBLIC, "hazards/OddFuture", null, OBJECT, null);
    byte[] bytes = future.toByteArray();
    new ClassLoader() {
      {
        try {
          defineClass("hazards.OddFuture", bytes, 0, bytes.length);
        } catch (UnsupportedClassVersionError expected) {
          System.out.println(expected);
        }
      }
    };
  }

  /** Overwrites {@code this} and a parameter, loops from offset 0, returns over spare operands. */
  private void reusedSlots() throws ReflectiveOperationException {
    start("OddSlots", V1_8);
    method(ACC_PUBLIC, "<init>", "()V", code -> {
      callSuper(code);
      code.visitInsn(ICONST_0);
      code.visitVarInsn(ISTORE, 0);
      jumpToFrame(code, NONE, NONE);
      code.visitInsn(LCONST_1);
    });
    method(0, "reuse", "(I)V", code -> {
      code.visitFrame(F_NEW, 0, NONE, 0, NONE);
      code.visitInsn(DCONST_1);
      code.visitVarInsn(DSTORE, 0);
      jumpToFrame(code, new Object[] {DOUBLE}, NONE);
      code.visitInsn(ACONST_NULL);
      code.visitInsn(LCONST_1);
      code.visitInsn(RETURN);
      code.visitFrame(F_NEW, 0, NONE, 1, new Object[] {"java/lang/Throwable"});
      code.visitInsn(ATHROW);
      code.visitFrame(F_NEW, 0, NONE, 0, NONE);
    });
    finish(code -> {
      construct(code, "()V");
      code.visitInsn(ICONST_1);
      code.visitMethodInsn(INVOKEVIRTUAL, name, "reuse", "(I)V", false);
    });
  }

  /** As Groovy does: one branch calls {@code super}, another {@code this}. */
  private void severalInitialisers() throws ReflectiveOperationException {
    start("OddBranches", V1_8);
    method(ACC_PUBLIC, "<init>", "()V", OddBytecode::callSuper);
    method(0, "<init>", "(Z)V", code -> {
      Label delegate = new Label();
      code.visitVarInsn(ILOAD, 1);
      code.visitJumpInsn(IFNE, delegate);
      callSuper(code);
      code.visitInsn(RETURN);
      code.visitLabel(delegate);
      code.visitFrame(F_NEW, 1, new Object[] {UNINITIALIZED_THIS}, 0, NONE);
      code.visitVarInsn(ALOAD, 0);
      code.visitMethodInsn(INVOKESPECIAL, name, "<init>", "()V", false);
    });
    finish(code -> {
      construct(code, "(Z)V", ICONST_0);
      construct(code, "(Z)V", ICONST_1);
    });
  }

  private void thisInAnotherSlot() throws ReflectiveOperationException {
    start("OddStack", V1_8);
    method(ACC_PUBLIC, "<init>", "()V", code -> {
      code.visitVarInsn(ALOAD, 0);
      code.visitInsn(DUP);
      code.visitVarInsn(ASTORE, 1);
      code.visitInsn(ACONST_NULL);
      code.visitVarInsn(ASTORE, 0);
      jumpToFrame(code, new Object[] {TOP, UNINITIALIZED_THIS}, new Object[] {UNINITIALIZED_THIS});
      code.visitMethodInsn(INVOKESPECIAL, OBJECT, "<init>", "()V", false);
    });
    finish(code -> construct(code, "()V"));
  }

  private void subroutine(int version) throws ReflectiveOperationException {
    start("OddSubroutine" + (version & 0xFFFF), version);
    Consumer<MethodVisitor> jumpAndReturn = code -> {
      Label subroutine = new Label();
      Label end = new Label();
      code.visitJumpInsn(JSR, subroutine);
      code.visitJumpInsn(GOTO, end);
      code.visitLabel(subroutine);
      code.visitVarInsn(ASTORE, 1);
      code.visitVarInsn(RET, 1);
      code.visitLabel(end);
    };
    method(ACC_PUBLIC, "<init>", "()V", jumpAndReturn.andThen(OddBytecode::callSuper));
    finish(jumpAndReturn.andThen(code -> construct(code, "()V")));
  }

  /** The old verifier allows what the new one does not. */
  private void handlerAroundSuper() throws ReflectiveOperationException {
    start("OddHandler", V1_4);
    method(ACC_PUBLIC, "<init>", "()V", OddBytecode::callSuper);
    method(0, "<init>", "(Z)V", code -> {
      Label from = new Label();
      Label handler = new Label();
      code.visitTryCatchBlock(from, handler, handler, null);
      code.visitLabel(from);
      code.visitVarInsn(ALOAD, 0);
      code.visitMethodInsn(INVOKESPECIAL, name, "<init>", "()V", false);
      code.visitInsn(RETURN);
      code.visitLabel(handler);
      code.visitInsn(ATHROW);
    });
    finish(code -> construct(code, "(Z)V", ICONST_0));
  }

  /** Computing this frame afresh would have to load both types. */
  private void missingTypeInFrame() throws ReflectiveOperationException {
    start("OddTypes", V1_8);
    method(ACC_PUBLIC, "<init>", "()V", OddBytecode::callSuper);
    method(ACC_STATIC, "merge", "(Lmissing/One;Lmissing/Two;)V", code -> {
      Label merged = new Label();
      code.visitVarInsn(ALOAD, 0);
      code.visitJumpInsn(IFNULL, merged);
      code.visitVarInsn(ALOAD, 1);
      code.visitVarInsn(ASTORE, 0);
      code.visitLabel(merged);
      code.visitFrame(F_NEW, 1, new Object[] {OBJECT}, 0, NONE);
    });
    finish(code -> {
      code.visitInsn(ACONST_NULL);
      code.visitInsn(ACONST_NULL);
      code.visitMethodInsn(INVOKESTATIC, name, "merge", "(Lmissing/One;Lmissing/Two;)V", false);
    });
  }

  private void largeMethods() throws ReflectiveOperationException {
    start("OddSizes", V1_5);
    method(ACC_PUBLIC, "<init>", "()V", OddBytecode::callSuper);
    int[] sizes = {7900, 8000, 8001, 65535};
    for (int size : sizes) {
      method(ACC_STATIC, "of" + size, "()V", code -> padTo(code, size));
    }
    // Its probes stretch a jump beyond 16 bits.
    method(ACC_STATIC, "longJump", "()V", code -> {
      Label end = new Label();
      code.visitInsn(ICONST_0);
      code.visitJumpInsn(IFEQ, end);
      padTo(code, 32765);
      code.visitLabel(end);
    });
    finish(code -> {
      for (int size : sizes) {
        code.visitMethodInsn(INVOKESTATIC, name, "of" + size, "()V", false);
      }
      code.visitMethodInsn(INVOKESTATIC, name, "longJump", "()V", false);
    });
  }

  private void coroutine() throws ReflectiveOperationException {
    start("OddCoroutine", V1_8);
    method(ACC_PUBLIC, "<init>", "()V", OddBytecode::callSuper);
    method(0, "fetch", "(Lkotlin/coroutines/Continuation;)Ljava/lang/Object;", code -> {
      code.visitInsn(ACONST_NULL);
      code.visitInsn(ARETURN);
      code.visitFrame(F_NEW, 0, NONE, 0, NONE);
    });
    finish(code -> {});
  }

  private void start(String simpleName, int version) {
    name = "hazards/" + simpleName;
    writer = new ClassWriter(0);
    writer.visit(version, ACC_PUBLIC, name, null, OBJECT, new String[] {"java/lang/Runnable"});
  }

  /** Adds a method, which ends with a plain return or, if it has a result, a throw. */
  private void method(int access, String method, String type, Consumer<MethodVisitor> body) {
    MethodVisitor code = writer.visitMethod(access, method, type, null, null);
    code.visitCode();
    body.accept(code);
    if (type.endsWith("V")) {
      code.visitInsn(RETURN);
    } else {
      code.visitInsn(ACONST_NULL);
      code.visitInsn(ATHROW);
    }
    code.visitMaxs(4, 2);
  }

  private void finish(Consumer<MethodVisitor> run) throws ReflectiveOperationException {
    method(ACC_PUBLIC, "run", "()V", run);
    Class<?> type = MethodHandles.lookup().defineClass(writer.toByteArray());
    programs.add((Runnable) type.getConstructor().newInstance());
  }

  private void construct(MethodVisitor code, String type, int... arguments) {
    code.visitTypeInsn(NEW, name);
    code.visitInsn(DUP);
    for (int argument : arguments) {
      code.visitInsn(argument);
    }
    code.visitMethodInsn(INVOKESPECIAL, name, "<init>", type, false);
  }

  private static void callSuper(MethodVisitor code) {
    code.visitVarInsn(ALOAD, 0);
    code.visitMethodInsn(INVOKESPECIAL, OBJECT, "<init>", "()V", false);
  }

  private static void jumpToFrame(MethodVisitor code, Object[] locals, Object[] stack) {
    Label next = new Label();
    code.visitJumpInsn(GOTO, next);
    code.visitLabel(next);
    code.visitFrame(F_NEW, locals.length, locals, stack.length, stack);
  }

  /** A return, then dead code that with one more return makes so many bytes. */
  private static void padTo(MethodVisitor code, int size) {
    code.visitInsn(RETURN);
    for (int i = 2; i < size; i++) {
      code.visitInsn(NOP);
    }
  }
}
