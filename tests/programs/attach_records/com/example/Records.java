package com.example;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.List;
import java.util.Scanner;

/** Uses records that a JVM can corrupt when it retransforms them. */
public final class Records {
  @Retention(RetentionPolicy.RUNTIME)
  @Target(ElementType.TYPE_USE)
  @interface Checked {
    String value();
  }

  record Early(@Checked("a") String name, List<@Checked("b") String> tags) {}

  record Late(@Checked("c") String name, List<@Checked("d") String> tags) {}

  record Plain(String name) {}

  public static void main(String[] args) {
    new Early(new Plain("x").name(), List.of());
    System.out.println("ready");
    for (Scanner in = new Scanner(System.in); in.hasNextLine(); ) {
      String name = new Plain(in.nextLine()).name();
      System.out.println(
          describe(new Early(name, List.of("t"))) + describe(new Late(name, List.of("u"))));
    }
  }

  private static String describe(Record value) {
    return value + " " + value.getClass().getRecordComponents()[1].getAnnotatedType();
  }
}
