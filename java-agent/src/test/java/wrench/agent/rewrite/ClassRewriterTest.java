package wrench.agent.rewrite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import wrench.agent.config.Selector;

/** Which probes go where. The Python tests run rewritten code on real JVMs. */
class ClassRewriterTest {
  static class Sample {
    int size;

    Sample() {
      this(1);
    }

    Sample(int size) {
      this.size = size;
    }

    int getter() {
      return size;
    }

    int divides(int by) {
      return size / by;
    }

    int returnsTwice(int[] values) {
      if (values.length == 0) {
        return 0;
      }
      return values[0];
    }
  }

  private static byte[] sample() throws IOException {
    try (InputStream in = Sample.class.getResourceAsStream("ClassRewriterTest$Sample.class")) {
      return in.readAllBytes();
    }
  }

  private static ClassRewriter rewriter(String methods, int id) {
    Selector selector = new Selector(true, List.of("Sample\\.(" + methods + ")"), List.of());
    return new ClassRewriter(selector, "Sample", false, (name, descriptor) -> id, true, List.of());
  }

  private static String probes(byte[] classFile, String signature) {
    ClassNode type = new ClassNode();
    new ClassReader(classFile).accept(type, 0);
    List<String> probes = new ArrayList<>();
    for (MethodNode method : type.methods) {
      for (AbstractInsnNode at : method.instructions) {
        if (signature.equals(method.name + method.desc)
            && at instanceof MethodInsnNode
            && ((MethodInsnNode) at).owner.equals(ProbeInserter.PROBE)) {
          probes.add(((MethodInsnNode) at).name);
        }
      }
    }
    return String.join(" ", probes);
  }

  @ParameterizedTest
  @CsvSource({
    "getter()I,         enter exit",
    "divides(I)I,       enter exit thrown",
    "returnsTwice([I)I, enter exit exit thrown",
    "<init>(I)V,        enter made thrown",
    "<init>()V,         enter made unmade thrown"
  })
  void eachWayOutHasItsProbe(String signature, String expected) throws IOException {
    assertEquals(expected, probes(rewriter(".*", 70_000).rewrite(sample()), signature));
  }

  @Test
  void leavesOtherMethodsAlone() throws IOException {
    assertEquals("", probes(rewriter("getter", 1).rewrite(sample()), "divides(I)I"));
    assertNull(rewriter("absent", 1).rewrite(sample()));
  }

  @Test
  void skipsAMethodThatGetsNoId() throws IOException {
    ClassRewriter rewriter = rewriter("getter", -1);
    assertNull(rewriter.rewrite(sample()));
    assertTrue(rewriter.outcomes.get(0).reason.contains("no room"));
  }

  @Test
  void skipsAClassWhoseConstantPoolIsFull() throws IOException {
    ClassReader reader = new ClassReader(sample());
    ClassWriter writer = new ClassWriter(reader, 0);
    reader.accept(writer, 0);
    int filler = 0;
    while (writer.newConst(filler) < 0xFFFE) {
      filler++;
    }
    ClassRewriter rewriter = rewriter("getter", 1);
    assertNull(rewriter.rewrite(writer.toByteArray()));
    assertTrue(rewriter.outcomes.get(0).reason.contains("constant pool"));
  }

  @Test
  void aTruncatedClassIsLeftToTheJvm() throws IOException {
    byte[] whole = sample();
    for (int length = 0; length < whole.length - 20; length++) {
      ClassRewriter rewriter = rewriter(".*", 1);
      assertNull(rewriter.rewrite(Arrays.copyOf(whole, length)));
      assertEquals("its class file is malformed", rewriter.outcomes.get(0).reason);
    }
  }

  @Test
  void theFilterOfSeenClassesForgetsNoneAndInventsFew() {
    SeenClasses seen = new SeenClasses();
    Random random = new Random(1);
    int invented = 0;
    for (int i = 0; i < 20_000; i++) {
      String name = "shop.Generated" + random.nextLong();
      invented += seen.has(name, null) ? 1 : 0;
      seen.add(name, null);
      assertTrue(seen.has(name, null));
    }
    assertTrue(invented < 20, invented + " classes seemed seen");
  }
}
