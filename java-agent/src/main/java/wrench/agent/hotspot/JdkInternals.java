package wrench.agent.hotspot;

import java.lang.instrument.Instrumentation;
import java.lang.reflect.Field;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Opens a package of the JDK to the agent alone. */
public final class JdkInternals {
  private JdkInternals() {}

  public static Class<?> open(Instrumentation instrumentation, String moduleName, String className)
      throws ClassNotFoundException {
    Optional<Module> module = ModuleLayer.boot().findModule(moduleName);
    if (module.isEmpty()) {
      throw new ClassNotFoundException(className);
    }
    Class<?> type = Class.forName(className, false, module.get().getClassLoader());
    Map<String, Set<Module>> opened =
        Map.of(type.getPackageName(), Set.of(JdkInternals.class.getModule()));
    if (!module.get().isOpen(type.getPackageName(), JdkInternals.class.getModule())) {
      instrumentation.redefineModule(module.get(), Set.of(), Map.of(), opened, Set.of(), Map.of());
    }
    return type;
  }

  /** Of a class whose package is open. */
  public static Field field(Class<?> owner, String name) throws NoSuchFieldException {
    Field field = owner.getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }
}
