package wrench.agent;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.Instrumentation;
import java.lang.management.ManagementFactory;
import java.lang.reflect.InvocationTargetException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.zip.ZipEntry;
import javax.management.JMException;
import javax.management.ObjectName;

/** Starts the agent from code that runs in the JVM, which then needs no flag and no attach tool. */
public final class Embedder {
  private static final String HANDOVER = "wrench.agent.Handover";

  private static Instrumentation instrumentation;
  private static Class<?> entry;

  private Embedder() {}

  /**
   * Returns what ends the recording, and with {@code restore} gives the classes their code back.
   *
   * @throws IllegalStateException with a message for the user
   */
  public static synchronized Runnable start(String options, boolean restore) {
    try {
      if (entry == null) {
        instrumentation = obtainInstrumentation();
        File jar =
            new File(Embedder.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        entry = AgentLoader.create(instrumentation, jar).loadClass("wrench.agent.launch.Embedded");
      }
      return (Runnable)
          entry
              .getMethod("start", String.class, Instrumentation.class, boolean.class)
              .invoke(null, options, instrumentation, restore);
    } catch (InvocationTargetException refused) {
      throw new IllegalStateException("the agent could not start: " + refused.getCause(), refused);
    } catch (IOException
        | JMException
        | ReflectiveOperationException
        | URISyntaxException failure) {
      throw new IllegalStateException("the JVM would not load the agent: " + failure, failure);
    }
  }

  /**
   * The JVM adds an agent's jar to the system class path. Were that wrench's own, the caller's
   * classes would be split between two loaders, so it gets a jar of one class.
   */
  private static Instrumentation obtainInstrumentation()
      throws IOException, JMException, ReflectiveOperationException {
    Path jar = Files.createTempFile("wrench-", ".jar");
    jar.toFile().deleteOnExit();
    writeHandover(jar);
    Object answer =
        ManagementFactory.getPlatformMBeanServer()
            .invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"),
                "jvmtiAgentLoad",
                new Object[] {new String[] {"\"" + jar + "\""}},
                new String[] {String[].class.getName()});
    if (!String.valueOf(answer).contains("return code: 0")) {
      throw new IOException(String.valueOf(answer).trim());
    }
    Class<?> handover = Class.forName(HANDOVER, true, ClassLoader.getSystemClassLoader());
    return (Instrumentation) handover.getMethod("take").invoke(null);
  }

  private static void writeHandover(Path jar) throws IOException {
    Manifest manifest = new Manifest();
    Attributes attributes = manifest.getMainAttributes();
    attributes.put(Attributes.Name.MANIFEST_VERSION, "1.0");
    attributes.putValue("Agent-Class", HANDOVER);
    attributes.putValue("Can-Retransform-Classes", "true");
    String file = HANDOVER.replace('.', '/') + ".class";
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest);
        InputStream in = Embedder.class.getResourceAsStream("/" + file)) {
      out.putNextEntry(new ZipEntry(file));
      in.transferTo(out);
    }
  }
}
