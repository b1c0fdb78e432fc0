package wrench.agent.features.heap;

import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jdk.jfr.consumer.RecordedClass;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedObject;
import wrench.agent.core.ClassInfo;
import wrench.agent.core.Stack;
import wrench.agent.output.Tables;

/** The paths from GC roots to sampled objects: the names of classes and fields, and no values. */
final class Holders {
  private static final int MOST_PATHS = 512;
  private static final String CLASS_NAME = "Class Name: ";

  /** Oldest first. Each has when it was last found, and for how many samples then. */
  private final Map<List<Object>, long[]> paths = new LinkedHashMap<>();

  Holders() {}

  void add(long at, ClassInfo type, Stack stack, RecordedEvent sample) {
    RecordedObject root = sample.getValue("root");
    List<Object> key = List.of(type, stack, rootName(root), linksTo(sample.getValue("object")));
    long[] found = paths.remove(key);
    paths.put(key, new long[] {at, found != null && found[0] == at ? found[1] + 1 : 1});
    if (paths.size() > MOST_PATHS) {
      paths.remove(paths.keySet().iterator().next());
    }
  }

  void write(Tables out) {
    out.table("holders", "recording", "class_ref", "stack", "root", "links", "time_ns", "count");
    for (Map.Entry<List<Object>, long[]> path : paths.entrySet()) {
      List<Object> key = path.getKey();
      long[] found = path.getValue();
      out.row(0, key.get(0), key.get(1), key.get(2), key.get(3), found[0], found[1]);
    }
  }

  private static String rootName(RecordedObject root) {
    return root == null ? "" : String.valueOf(root.getString("type"));
  }

  /** Root first. A run of links that are alike, as in a linked list, is one. */
  private static List<String> linksTo(RecordedObject object) {
    List<String> links = new ArrayList<>();
    RecordedObject reference = object.getValue("referrer");
    while (reference != null && reference.getValue("object") != null) {
      RecordedObject holder = reference.getValue("object");
      String link = link(holder, reference.getValue("field"));
      if (links.isEmpty() || !links.get(links.size() - 1).equals(link)) {
        links.add(link.intern());
      }
      reference = holder.getValue("referrer");
    }
    Collections.reverse(links);
    return links;
  }

  /** {@code Class#field}, {@code static Class#field}, or the class alone for an array. */
  private static String link(RecordedObject holder, RecordedObject field) {
    RecordedClass type = holder.getClass("type");
    String name = type == null ? "?" : type.getName();
    String description = holder.getString("description");
    if (field == null || field.getString("name") == null) {
      return name;
    }
    if (Modifier.isStatic(field.getShort("modifiers"))
        && description != null
        && description.startsWith(CLASS_NAME)) {
      name = "static " + description.substring(CLASS_NAME.length());
    }
    return name + '#' + field.getString("name");
  }
}
