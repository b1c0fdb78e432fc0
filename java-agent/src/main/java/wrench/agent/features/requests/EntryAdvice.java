package wrench.agent.features.requests;

import static wrench.agent.rewrite.Hook.LABEL;
import static wrench.agent.rewrite.Hook.NOTHING;

import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;
import wrench.agent.features.Advice;
import wrench.agent.rewrite.Hook;
import wrench.agent.routes.Request;
import wrench.agent.routes.Worker;

/** Methods whose calls are requests: listeners, jobs, tests, JAX-RS and {@code entry_points}. */
final class EntryAdvice extends Advice {
  private enum Action {
    METHOD,
    /** A framework's call on the way to the method, so that its transaction is in the request. */
    INVOKER,
    RESOURCE,
    /** A JAX-RS method with a path and no verb, which returns the resource for the rest. */
    LOCATOR
  }

  EntryAdvice() {
    super("entry points");
    hook(Action.METHOD)
        .onAnnotated(
            "Lorg/springframework/kafka/annotation/KafkaListener;",
            "Lorg/springframework/kafka/annotation/KafkaListeners;",
            "Lorg/springframework/kafka/annotation/KafkaHandler;",
            "Lorg/springframework/jms/annotation/JmsListener;",
            "Lorg/springframework/jms/annotation/JmsListeners;",
            "Lorg/springframework/scheduling/annotation/Scheduled;",
            "Lorg/springframework/scheduling/annotation/Schedules;",
            "Lio/quarkus/scheduler/Scheduled;",
            "Lio/micronaut/scheduling/annotation/Scheduled;",
            "Lorg/junit/Test;",
            "Lorg/junit/jupiter/api/Test;",
            "Lorg/junit/jupiter/api/RepeatedTest;",
            "Lorg/junit/jupiter/params/ParameterizedTest;")
        .andEntryPoints()
        .passing(LABEL, NOTHING)
        .around();
    hook(Action.INVOKER)
        .inSubtypes(
            "onMessage",
            "jakarta.jms.MessageListener",
            "javax.jms.MessageListener",
            "org.springframework.kafka.listener.GenericMessageListener")
        .on(
            "onMessage(Ljakarta/jms/Message;",
            "onMessage(Ljavax/jms/Message;",
            "onMessage(Lorg/apache/kafka/clients/consumer/ConsumerRecord")
        .passing(LABEL, NOTHING)
        .around();
    hook(Action.INVOKER)
        .in("org/springframework/scheduling/support/ScheduledMethodRunnable")
        .on("run()")
        .passing(LABEL, NOTHING)
        .around();
    add(new Resources(this, Action.RESOURCE))
        .onAnnotated(Resources.verbs())
        .passing(LABEL, NOTHING)
        .around();
    add(new Resources(this, Action.LOCATOR)).onAnnotated(Resources.PATH).passing(LABEL, NOTHING);
  }

  @Override
  protected Hook.Stage stageAt(Enum<?> action) {
    return Hook.Stage.REQUESTS;
  }

  @Override
  protected Object enter(Enum<?> action, Worker worker, Object first, Object second) {
    String label = (String) first;
    Request current = worker.request();
    if (action == Action.LOCATOR) {
      if (label.startsWith("/") && Visit.httpRequest(worker) != null) {
        current.locate(label);
      }
      return null;
    }
    if (action == Action.RESOURCE) {
      int space = label.indexOf(' ');
      boolean begins = !Visit.isWithinRequest(worker);
      Request request = begins ? worker.routes.begin(label.substring(0, space), "") : current;
      if (request.httpMethod != null) {
        request.name(label.substring(space + 1), true);
      }
      return begins ? Visit.begin(worker, request, null) : null;
    }
    if (current != null && worker.scope().task == null) {
      if (current.httpMethod == null) {
        current.name(label, action == Action.METHOD);
      }
      return null;
    }
    Request request = worker.routes.begin(null, label);
    request.name(label, action == Action.METHOD);
    return Visit.begin(worker, request, null);
  }

  @Override
  protected void exit(Enum<?> action, Worker worker, Object token, Object result, boolean thrown) {
    Visit visit = (Visit) token;
    try {
      visit.request.end(null, thrown);
    } finally {
      visit.leave();
    }
  }

  /** Its label is the verb and the template that a JAX-RS method's annotations give. */
  private static final class Resources extends Hook {
    static final String[] PATH = {"Ljakarta/ws/rs/Path;", "Ljavax/ws/rs/Path;"};

    Resources(Advice owner, Action action) {
      super(owner, action);
    }

    static String[] verbs() {
      List<String> descriptors = new ArrayList<>();
      for (String verb : List.of("GET", "POST", "PUT", "DELETE", "PATCH", "HEAD", "OPTIONS")) {
        descriptors.add("Ljakarta/ws/rs/" + verb + ";");
        descriptors.add("Ljavax/ws/rs/" + verb + ";");
      }
      return descriptors.toArray(new String[0]);
    }

    @Override
    protected String label(ClassNode type, MethodNode method) {
      AnnotationNode verb = annotationOf(method.visibleAnnotations, verbs());
      String path = pathIn(type.visibleAnnotations) + pathIn(method.visibleAnnotations);
      return verb == null
          ? path
          : verb.desc.substring(verb.desc.lastIndexOf('/') + 1, verb.desc.length() - 1)
              + ' '
              + path;
    }

    private static String pathIn(List<AnnotationNode> annotations) {
      AnnotationNode path = annotationOf(annotations, PATH);
      String text = path == null || path.values == null ? "" : path.values.get(1).toString();
      text = text.endsWith("/") ? text.substring(0, text.length() - 1) : text;
      return text.isEmpty() || text.startsWith("/") ? text : "/" + text;
    }
  }
}
