package wrench.agent.features.locks;

import java.util.ArrayList;
import java.util.List;

/** One thread's uses, by method, form and class of lock. The writer may list them at any time. */
final class LockUses {
  private volatile LockUse[] table = new LockUse[2];
  private int size;

  static int key(int method, LockForm form) {
    return method << 3 | form.ordinal();
  }

  LockUse find(int key, Class<?> type) {
    LockUse[] slots = table;
    for (int i = start(key, slots); slots[i] != null; i = (i + 1) & (slots.length - 1)) {
      if (slots[i].key == key && slots[i].type.get() == type) {
        return slots[i];
      }
    }
    return null;
  }

  void add(LockUse use) {
    LockUse[] slots = table;
    if (2 * ++size > slots.length) {
      slots = new LockUse[2 * slots.length];
      for (LockUse kept : table) {
        if (kept != null) {
          put(kept, slots);
        }
      }
    }
    put(use, slots);
    table = slots;
  }

  List<LockUse> list() {
    List<LockUse> all = new ArrayList<>();
    for (LockUse use : table) {
      if (use != null) {
        all.add(use);
      }
    }
    return all;
  }

  private static void put(LockUse use, LockUse[] slots) {
    int i = start(use.key, slots);
    while (slots[i] != null) {
      i = (i + 1) & (slots.length - 1);
    }
    slots[i] = use;
  }

  private static int start(int key, LockUse[] slots) {
    return (key * 0x9E3779B1 >>> 12) & (slots.length - 1);
  }
}
