package wrench.agent.jdk;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Becomes HotSpot's own annotation when the jar is built: the method is always inlined. */
@Retention(RetentionPolicy.RUNTIME)
public @interface ForceInline {}
