package wrench.agent.rewrite;

import java.io.IOException;
import java.io.InputStream;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.RecordComponentVisitor;
import org.objectweb.asm.TypePath;

/** What a loaded class's file says, read without asking the JVM to change the class. */
final class ClassResources {
  private ClassResources() {}

  /** Null if its loader has no file for it. */
  static byte[] bytesOf(Class<?> type) {
    try (InputStream in =
        type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
      return in == null ? null : in.readAllBytes();
    } catch (IOException | RuntimeException unreadable) {
      return null;
    }
  }

  /** Retransforming one with new constants can leave it broken (JDK-8376185). */
  static boolean isRecordWithTypeAnnotations(Class<?> type) {
    Class<?> parent = type.getSuperclass();
    byte[] bytes =
        parent != null && parent.getName().equals("java.lang.Record") ? bytesOf(type) : null;
    if (bytes == null) {
      return false;
    }
    AnnotationFinder finder = new AnnotationFinder();
    try {
      new ClassReader(bytes).accept(finder, ClassReader.SKIP_CODE);
    } catch (RuntimeException unreadable) {
      // The transformer cannot read it either, and leaves it as it is.
    }
    return finder.found;
  }

  private static final class AnnotationFinder extends ClassVisitor {
    boolean found;

    AnnotationFinder() {
      super(Opcodes.ASM9);
    }

    @Override
    public RecordComponentVisitor visitRecordComponent(String name, String type, String generic) {
      return new RecordComponentVisitor(api) {
        @Override
        public AnnotationVisitor visitTypeAnnotation(
            int target, TypePath path, String annotation, boolean visible) {
          found |= visible;
          return null;
        }
      };
    }
  }
}
