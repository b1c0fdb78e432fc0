package wrench.agent.jdk;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/**
 * Becomes HotSpot's own annotation when the jar is built: a value once set is a constant to the
 * JIT.
 */
@Retention(RetentionPolicy.RUNTIME)
public @interface Stable {}
