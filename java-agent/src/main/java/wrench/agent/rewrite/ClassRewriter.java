package wrench.agent.rewrite;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassTooLargeException;
import org.objectweb.asm.MethodTooLargeException;
import wrench.agent.config.Selector;

/** Rewrites the selected methods of one class file. It changes method bodies and nothing else. */
public final class ClassRewriter {
  /** Gives each method the number that its probes carry, or -1 if there is no room for it. */
  public interface Ids {
    int of(String name, String descriptor);
  }

  /** One outcome for each selected method; one with an empty name if the class was unreadable. */
  public final List<Outcome> outcomes = new ArrayList<>();

  public String sourceFile;

  final Selector selector;
  final String className;
  final boolean jdk;
  final Ids ids;
  final boolean countCalls;
  final List<ExtraRewrite> extras;

  /** Reasons by name and descriptor, learnt in a pass that then has to be repeated. */
  final Map<String, String> unfit = new HashMap<>();

  /** Methods that outgrew a limit, and have one more try without the probes of their arrays. */
  final Set<String> withoutArrays = new HashSet<>();

  /** For a class that the selector {@link Selector#considers}. */
  public ClassRewriter(
      Selector selector,
      String className,
      boolean jdk,
      Ids ids,
      boolean countCalls,
      List<ExtraRewrite> extras) {
    this.selector = selector;
    this.className = className;
    this.jdk = jdk;
    this.ids = ids;
    this.countCalls = countCalls;
    this.extras = extras;
  }

  /** Returns the new class file, or null if it is to stay as it is. */
  public byte[] rewrite(byte[] original) {
    ClassReader reader;
    try {
      reader = new ClassReader(original);
    } catch (IllegalArgumentException | IndexOutOfBoundsException unreadable) {
      return skipClass(whyUnreadable(original));
    }
    while (true) {
      int known = lessons();
      outcomes.clear();
      try {
        byte[] rewritten = new RewritingPass(this, reader).run();
        if (lessons() == known) {
          return rewritten;
        }
      } catch (MethodTooLargeException tooLarge) {
        if (lessons() == known) {
          outgrew(tooLarge.getMethodName() + tooLarge.getDescriptor(), SkipRules.TOO_LARGE);
        }
        if (lessons() == known) {
          return skipClass(SkipRules.TOO_LARGE);
        }
      } catch (ClassTooLargeException tooLarge) {
        return skipClass("probes would overfill the class's constant pool");
      } catch (IllegalArgumentException | IndexOutOfBoundsException malformed) {
        return skipClass(whyUnreadable(new byte[0]));
      }
    }
  }

  /** Notes for the next pass that the probes made a method too large. */
  void outgrew(String method, String reason) {
    if (!withoutArrays.add(method)) {
      unfit.put(method, reason);
    }
  }

  private int lessons() {
    return unfit.size() + withoutArrays.size();
  }

  /** Marks the whole class as skipped, and returns null as its class file. */
  byte[] skipClass(String reason) {
    if (outcomes.isEmpty()) {
      outcomes.add(new Outcome(0, "", ""));
      outcomes.get(0).id = ids.of("", "");
    }
    for (Outcome outcome : outcomes) {
      if (!outcome.skipped) {
        outcome.skip(reason);
      }
    }
    return null;
  }

  private static String whyUnreadable(byte[] bytes) {
    int major = bytes.length < 8 ? 0 : (bytes[6] & 0xFF) << 8 | (bytes[7] & 0xFF);
    return major > Runtime.version().feature() + 44 || major > 69
        ? "its class file version "
            + major
            + " (Java "
            + (major - 44)
            + ") is newer than this wrench can read; upgrade wrench"
        : "its class file is malformed";
  }
}
