package com.example.desk;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;

/** Another vendor's agent, which breaks one class whenever that is retransformed. */
public final class Spoiler implements ClassFileTransformer {
  private final String victim;

  private Spoiler(String victim) {
    this.victim = victim;
  }

  public static void premain(String victim, Instrumentation instrumentation) {
    instrumentation.addTransformer(new Spoiler(victim), true);
  }

  @Override
  public byte[] transform(
      ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
    if (redefined == null || !redefined.getName().equals(victim)) {
      return null;
    }
    // The JVM allows no retransformation to rename a field.
    String text = new String(bytes, java.nio.charset.StandardCharsets.ISO_8859_1);
    return text.replace("price", "prize").getBytes(java.nio.charset.StandardCharsets.ISO_8859_1);
  }
}
