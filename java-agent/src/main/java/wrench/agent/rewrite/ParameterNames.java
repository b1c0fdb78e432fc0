package wrench.agent.rewrite;

import java.lang.instrument.ClassFileTransformer;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.nio.charset.StandardCharsets;
import java.security.ProtectionDomain;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import wrench.agent.core.Notes;

/**
 * Puts back the names that {@code javac -parameters} wrote. Before Java 19 the JVM drops them from
 * each class that it retransforms (JDK-8240908), which breaks Spring and Jackson.
 */
final class ParameterNames implements ClassFileTransformer {
  private static final boolean JVM_DROPS_THEM = Runtime.version().feature() < 19;

  private final Map<Class<?>, Map<String, Parameter[]>> byClass = new IdentityHashMap<>();
  private final Notes notes;

  /** Reflection loads classes, so it happens here and not while transforming. */
  ParameterNames(List<Class<?>> classes, Notes notes) {
    this.notes = notes;
    for (Class<?> type : classes) {
      if (JVM_DROPS_THEM && mayHaveNames(type)) {
        Map<String, Parameter[]> ofClass = new HashMap<>();
        collect(type, true, ofClass);
        collect(type, false, ofClass);
        if (!ofClass.isEmpty()) {
          byClass.put(type, ofClass);
        }
      }
    }
  }

  @Override
  public byte[] transform(
      ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
    Map<String, Parameter[]> ofClass = redefined == null ? null : byClass.get(redefined);
    try {
      return ofClass == null ? null : withNames(bytes, ofClass);
    } catch (RuntimeException fault) {
      notes.error("keeping the parameter names of " + name, fault);
      // Bytes that are no class make the JVM refuse the change, which keeps the names.
      return new byte[1];
    }
  }

  private static boolean mayHaveNames(Class<?> type) {
    byte[] bytes = ClassResources.bytesOf(type);
    return bytes == null
        || new String(bytes, StandardCharsets.ISO_8859_1).contains("MethodParameters");
  }

  private static void collect(Class<?> type, boolean methods, Map<String, Parameter[]> ofClass) {
    try {
      for (Executable member :
          methods ? type.getDeclaredMethods() : type.getDeclaredConstructors()) {
        Parameter[] parameters = member.getParameters();
        for (Parameter parameter : parameters) {
          if (parameter.isNamePresent() || parameter.getModifiers() != 0) {
            ofClass.put(signature(member), parameters);
            break;
          }
        }
      }
    } catch (LinkageError | RuntimeException unreflectable) {
      // The application cannot see these names either.
    }
  }

  private static String signature(Executable member) {
    return member instanceof Method
        ? member.getName() + Type.getMethodDescriptor((Method) member)
        : "<init>" + Type.getConstructorDescriptor((Constructor<?>) member);
  }

  private static byte[] withNames(byte[] bytes, Map<String, Parameter[]> ofClass) {
    ClassReader reader = new ClassReader(bytes);
    ClassWriter writer = new ClassWriter(reader, 0);
    reader.accept(
        new ClassVisitor(Opcodes.ASM9, writer) {
          @Override
          public MethodVisitor visitMethod(
              int access, String name, String descriptor, String generic, String[] exceptions) {
            MethodVisitor next = super.visitMethod(access, name, descriptor, generic, exceptions);
            Parameter[] parameters = ofClass.get(name + descriptor);
            if (parameters == null) {
              return next;
            }
            for (Parameter each : parameters) {
              next.visitParameter(
                  each.isNamePresent() ? each.getName() : null, each.getModifiers());
            }
            return new MethodVisitor(api, next) {
              @Override
              public void visitParameter(String alreadyWritten, int modifiers) {}
            };
          }
        },
        0);
    return writer.toByteArray();
  }
}
