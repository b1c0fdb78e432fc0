package hazards;

import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.stream.Stream;

/** Prints all that a class can learn about itself. */
class Appearance implements Serializable {
  @Retention(RetentionPolicy.RUNTIME)
  @Target({ElementType.METHOD, ElementType.PARAMETER, ElementType.TYPE_USE})
  @interface Marked {}

  private long[] values;

  @Marked
  synchronized long first(@Marked int unused) {
    return values[0];
  }

  static void print() throws NoSuchMethodException {
    Class<?> type = Appearance.class;
    System.out.println("serial: " + ObjectStreamClass.lookup(type).getSerialVersionUID());
    Stream.of(type.getDeclaredFields(), type.getDeclaredMethods(), type.getDeclaredConstructors())
        .flatMap(Arrays::stream)
        .map(Object::toString)
        .sorted()
        .forEach(System.out::println);
    Method first = type.getDeclaredMethod("first", int.class);
    System.out.println(Arrays.toString(first.getAnnotations()) + first.getAnnotatedReturnType().getAnnotations().length);
    System.out.println(Arrays.deepToString(first.getParameterAnnotations()));
    try {
      new Appearance().first(0);
    } catch (NullPointerException expected) {
      expected.printStackTrace(System.out);
    }
    try {
      Class.forName("jdk.internal.misc.Unsafe").getMethod("getUnsafe").invoke(null);
      System.out.println("internals: open");
    } catch (ReflectiveOperationException closed) {
      System.out.println("internals: closed");
    }
  }
}
