package wrench.agent.rewrite;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.objectweb.asm.ClassReader;

/** Finds the hooks that a class may need from its constants alone, which is quick. */
final class Triggers {
  private static final int UTF8 = 1;
  private static final int LONGEST = 255;

  private static final class Trigger {
    byte[] text;
    Hook hook;
    Trigger next;
  }

  private final Trigger[] byLength = new Trigger[LONGEST + 1];

  void add(String text, Hook hook) {
    Trigger trigger = new Trigger();
    trigger.text = text.getBytes(StandardCharsets.ISO_8859_1);
    trigger.hook = hook;
    trigger.next = byLength[text.length()];
    byLength[text.length()] = trigger;
  }

  List<Hook> in(ClassReader reader, byte[] bytes) {
    List<Hook> found = new ArrayList<>(0);
    for (int item = reader.getItemCount() - 1; item > 0; item--) {
      int at = reader.getItem(item);
      if (at == 0 || bytes[at - 1] != UTF8 || bytes[at] != 0) {
        continue;
      }
      int length = bytes[at + 1] & LONGEST;
      for (Trigger each = byLength[length]; each != null; each = each.next) {
        if (bytes[at + 1 + length / 2 + 1] == each.text[length / 2]
            && Arrays.equals(bytes, at + 2, at + 2 + length, each.text, 0, length)
            && !found.contains(each.hook)) {
          found.add(each.hook);
        }
      }
    }
    return found;
  }
}
