package wrench.agent.features.threads;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import wrench.agent.core.SlowPath;
import wrench.agent.core.ThreadState;

/**
 * Puts one call into {@code Thread.exit}. The JVM forgets a thread's meters when it ends, and no
 * amount of polling sees a thread that lives for a millisecond.
 */
public final class ThreadExitHook implements Runnable {
  private static final long MOST_WAIT_NANOS = 3_000_000_000L;

  private final Instrumentation instrumentation;
  private final AtomicBoolean asked = new AtomicBoolean();
  private volatile boolean settled;
  private volatile ClassFileTransformer transformer;

  /** The JDK calls this on a thread that constructs another. */
  private final ThreadLocal<Object> tripwire =
      new InheritableThreadLocal<>() {
        @Override
        protected Object childValue(Object parent) {
          run();
          return null;
        }
      };

  public ThreadExitHook(Instrumentation instrumentation) {
    this.instrumentation = instrumentation;
  }

  /** Puts off the cost until the current thread makes another, which many programs never do. */
  public void installBeforeNextThread() {
    tripwire.set(Boolean.TRUE);
  }

  /** Installs the hook, once. If the JVM refuses, {@link ThreadExits#isHooked} stays false. */
  @Override
  public void run() {
    if (settled) {
      return;
    }
    ThreadState suspended = SlowPath.suspend();
    try {
      if (asked.getAndSet(true)) {
        awaitSettled();
      } else {
        install();
      }
    } finally {
      SlowPath.resume(suspended);
    }
  }

  public void remove() {
    if (asked.getAndSet(true)) {
      awaitSettled();
    }
    settled = true;
    ThreadExits.setHooked(false);
    if (transformer != null && instrumentation.removeTransformer(transformer)) {
      retransform();
    }
  }

  private void install() {
    try {
      ThreadExits.prepare();
      Rewrite rewrite = new Rewrite();
      transformer = rewrite;
      instrumentation.addTransformer(rewrite, true);
      ThreadExits.setHooked(retransform() && rewrite.found);
    } catch (RuntimeException | LinkageError | VirtualMachineError refused) {
      // The application's thread goes on. The profile says how many threads were missed.
    } finally {
      settled = true;
    }
  }

  /** Not for ever: the other thread may need a lock that this one holds. */
  private void awaitSettled() {
    long start = System.nanoTime();
    while (!settled && System.nanoTime() - start < MOST_WAIT_NANOS) {
      LockSupport.parkNanos(1_000_000);
    }
  }

  private boolean retransform() {
    try {
      instrumentation.retransformClasses(Thread.class);
      return true;
    } catch (UnmodifiableClassException | RuntimeException | LinkageError refused) {
      return false;
    }
  }

  private static final class Rewrite implements ClassFileTransformer {
    volatile boolean found;

    @Override
    public byte[] transform(
        ClassLoader loader, String name, Class<?> type, ProtectionDomain domain, byte[] bytes) {
      if (type != Thread.class) {
        return null;
      }
      ClassReader reader = new ClassReader(bytes);
      ClassWriter writer = new ClassWriter(reader, 0);
      reader.accept(
          new ClassVisitor(Opcodes.ASM9, writer) {
            @Override
            public MethodVisitor visitMethod(
                int access, String method, String descriptor, String signature, String[] thrown) {
              MethodVisitor next = super.visitMethod(access, method, descriptor, signature, thrown);
              return method.equals("exit") && descriptor.equals("()V") ? hooked(next) : next;
            }
          },
          0);
      return writer.toByteArray();
    }

    private MethodVisitor hooked(MethodVisitor next) {
      found = true;
      return new MethodVisitor(Opcodes.ASM9, next) {
        @Override
        public void visitCode() {
          mv.visitCode();
          mv.visitMethodInsn(
              Opcodes.INVOKESTATIC, "java/lang/WrenchProbe0Exit", "exiting", "()V", false);
        }
      };
    }
  }
}
