package wrench.agent.rewrite;

import java.util.Arrays;
import java.util.List;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** Says which methods get a call to wrench, and which two operands that call takes. */
public class Hook {
  /** When a hook goes in. A program that never reaches a stage keeps those classes as they are. */
  public enum Stage {
    START,
    REQUESTS,
    VIRTUAL_THREADS
  }

  enum Place {
    ENTRY,
    AROUND,
    BEFORE_EACH_RUN
  }

  // Operands. A number from 0 up is that parameter, which must be an object.
  public static final int NOTHING = -1;
  public static final int SELF = -2;
  public static final int LABEL = -3;

  /** A hook's number is in rewritten code, which can outlive a session. */
  private static volatile Hook[] all = {};

  public final int id;

  /** What it is part of. Its text names the library for the user. */
  public final Object owner;

  /** Tells its owner which hook it is. */
  public final Enum<?> action;

  Stage stage = Stage.START;
  Place place = Place.ENTRY;
  int first = SELF;
  int second = NOTHING;
  boolean optional;
  boolean takesEntryPoints;

  // Where it applies: in named classes; or in any whose file holds a trigger, which is a subtype.
  String[] classes = {};
  String[] triggers = {};
  String[] supertypes = {};
  String[] annotations = {};
  String[] methods = {};

  public Hook(Object owner, Enum<?> action) {
    this.owner = owner;
    this.action = action;
    id = register(this);
  }

  private static synchronized int register(Hook hook) {
    Hook[] more = Arrays.copyOf(all, all.length + 1);
    more[all.length] = hook;
    all = more;
    return more.length - 1;
  }

  public static Hook byId(int id) {
    return all[id];
  }

  /** Internal names. */
  public final Hook in(String... names) {
    classes = names;
    return this;
  }

  /** In any class whose file has the constant {@code trigger}. The types are dotted names. */
  public final Hook inSubtypes(String trigger, String... types) {
    triggers = new String[] {trigger};
    supertypes = types;
    return this;
  }

  /** Each is a name and the start of a descriptor, such as {@code run()} or {@code push(}. */
  public final Hook on(String... signatures) {
    methods = signatures;
    return this;
  }

  /** Descriptors of annotations. */
  public final Hook onAnnotated(String... descriptors) {
    annotations = triggers = descriptors;
    return this;
  }

  /** Also on the methods that {@code entry_points} names. */
  public final Hook andEntryPoints() {
    takesEntryPoints = true;
    return this;
  }

  public final Hook passing(int firstOperand, int secondOperand) {
    first = firstOperand;
    second = secondOperand;
    return this;
  }

  /** At the method's exits too. */
  public final Hook around() {
    place = Place.AROUND;
    return this;
  }

  /** Not at the method's entry, but before each {@code Runnable.run} in it, with that task. */
  public final Hook beforeEachRun() {
    place = Place.BEFORE_EACH_RUN;
    return this;
  }

  public final Hook from(Stage later) {
    stage = later;
    return this;
  }

  /** Some versions of its class have no such method, and need none. */
  public final Hook optional() {
    optional = true;
    return this;
  }

  /** The operand {@link #LABEL}. */
  protected String label(ClassNode type, MethodNode method) {
    return type.name.replace('/', '.') + '.' + method.name;
  }

  /** For a class whose file has a trigger. */
  protected boolean fits(ClassNode type) {
    return true;
  }

  final boolean fits(MethodNode method) {
    for (String signature : methods) {
      if (signature.startsWith(method.name)
          && method.desc.regionMatches(
              0,
              signature,
              method.name.length(),
              Math.max(signature.length() - method.name.length(), 1))) {
        return true;
      }
    }
    return annotationOf(method.visibleAnnotations, annotations) != null;
  }

  /** The first that has one of the descriptors, or null. */
  protected static AnnotationNode annotationOf(
      List<AnnotationNode> present, String... descriptors) {
    for (int i = 0; present != null && i < present.size(); i++) {
      for (String descriptor : descriptors) {
        if (present.get(i).desc.equals(descriptor)) {
          return present.get(i);
        }
      }
    }
    return null;
  }
}
