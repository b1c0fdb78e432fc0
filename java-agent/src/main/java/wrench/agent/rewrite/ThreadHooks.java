package wrench.agent.rewrite;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import wrench.agent.boot.WrenchProbe0Threads;
import wrench.agent.core.SlowPath;
import wrench.agent.core.ThreadState;
import wrench.agent.hotspot.BootClasses;

/** Makes the JDK's threads call {@code WrenchProbe0Threads}, for any feature that listens there. */
public final class ThreadHooks implements ClassFileTransformer {
  private static final String THREAD = "java/lang/Thread";
  private static final String VIRTUAL_THREAD = "java/lang/VirtualThread";
  private static final String HOOKS = "java/lang/WrenchProbe0Threads";

  private static ThreadHooks installed;

  private final Instrumentation instrumentation;
  private volatile boolean seesStarts;
  private volatile boolean missesVirtualStarts;
  private volatile boolean seesExits;

  private ThreadHooks(Instrumentation instrumentation) {
    this.instrumentation = instrumentation;
  }

  /** Once is enough, until {@link #remove}. */
  public static synchronized ThreadHooks install(Instrumentation instrumentation) {
    if (installed == null) {
      BootClasses.define("WrenchProbe0Threads");
      // Linking this now spares a full heap the attempt.
      WrenchProbe0Threads.uncaught(null);
      installed = new ThreadHooks(instrumentation);
      instrumentation.addTransformer(installed, true);
      if (!installed.retransform()) {
        installed.seesStarts = false;
        installed.seesExits = false;
      }
    }
    return installed;
  }

  public static synchronized void remove() {
    if (installed != null && installed.instrumentation.removeTransformer(installed)) {
      installed.retransform();
    }
    installed = null;
  }

  /** False if the JVM refused the change, or starts its threads in some other way. */
  public boolean seesEveryStart() {
    return seesStarts && !missesVirtualStarts;
  }

  /** Of platform threads. No amount of polling sees one that lives for a millisecond. */
  public boolean seesExits() {
    return seesExits;
  }

  private boolean retransform() {
    try {
      // The JVM loads this class at its start, if it has one.
      Class<?> virtual = Class.forName(Object.class.getModule(), "java.lang.VirtualThread");
      instrumentation.retransformClasses(
          virtual == null ? new Class<?>[] {Thread.class} : new Class<?>[] {Thread.class, virtual});
      return true;
    } catch (UnmodifiableClassException | RuntimeException | LinkageError refused) {
      return false;
    }
  }

  @Override
  public byte[] transform(
      ClassLoader loader, String name, Class<?> type, ProtectionDomain domain, byte[] bytes) {
    if (type == null || loader != null) {
      return null;
    }
    ThreadState suspended = SlowPath.suspend();
    try {
      return THREAD.equals(name) || VIRTUAL_THREAD.equals(name) ? hooked(name, bytes) : null;
    } finally {
      SlowPath.resume(suspended);
    }
  }

  private byte[] hooked(String owner, byte[] bytes) {
    boolean virtual = owner.equals(VIRTUAL_THREAD);
    missesVirtualStarts |= virtual;
    ClassReader reader = new ClassReader(bytes);
    ClassWriter writer = new ClassWriter(reader, 0);
    reader.accept(
        new ClassVisitor(Opcodes.ASM9, writer) {
          @Override
          public MethodVisitor visitMethod(
              int access, String name, String descriptor, String signature, String[] thrown) {
            MethodVisitor next = super.visitMethod(access, name, descriptor, signature, thrown);
            // A virtual thread's start() only calls the one that takes a container.
            boolean starts = name.equals("start") && !(virtual && descriptor.equals("()V"));
            if (starts) {
              return new Hook(next, virtual, Event.START);
            }
            if (name.equals("exit") && descriptor.equals("()V") && !virtual) {
              return new Hook(next, virtual, Event.EXIT);
            }
            return name.equals("dispatchUncaughtException")
                ? new Hook(next, virtual, Event.UNCAUGHT)
                : next;
          }
        },
        0);
    return writer.toByteArray();
  }

  private enum Event {
    START,
    UNCAUGHT,
    EXIT
  }

  private final class Hook extends MethodVisitor {
    private final boolean virtual;
    private final Event event;

    Hook(MethodVisitor next, boolean virtual, Event event) {
      super(Opcodes.ASM9, next);
      this.virtual = virtual;
      this.event = event;
    }

    @Override
    public void visitCode() {
      mv.visitCode();
      if (event == Event.UNCAUGHT) {
        call(1, "uncaught", "(Ljava/lang/Throwable;)V");
      } else if (event == Event.EXIT) {
        mv.visitMethodInsn(Opcodes.INVOKESTATIC, HOOKS, "exiting", "()V", false);
        seesExits = true;
      }
    }

    /** A start that returns has succeeded. */
    @Override
    public void visitInsn(int opcode) {
      if (opcode == Opcodes.RETURN && event == Event.START) {
        call(0, "started", "(Ljava/lang/Thread;)V");
        seesStarts |= !virtual;
        missesVirtualStarts &= !virtual;
      }
      mv.visitInsn(opcode);
    }

    @Override
    public void visitMaxs(int maxStack, int maxLocals) {
      mv.visitMaxs(maxStack + 1, maxLocals);
    }

    private void call(int local, String name, String descriptor) {
      mv.visitVarInsn(Opcodes.ALOAD, local);
      mv.visitMethodInsn(Opcodes.INVOKESTATIC, HOOKS, name, descriptor, false);
    }
  }
}
