package wrench.agent.features.locks;

import java.util.ArrayList;
import java.util.List;
import wrench.agent.core.Stack;

/** Something that a thread did to one lock, with the other locks that it held. */
public final class Evidence {
  static final int BYTES = 250;

  public enum Act {
    NEST("nest"),
    CHECK_THEN_ACT("check-then-act"),
    CHANGE("change"),
    CONSTANT("constant");

    public final String label;

    Act(String label) {
      this.label = label;
    }
  }

  public Act act;
  public long threadId;
  public String threadName;
  public Stack stack;
  public LockObject outer;
  public Stack outerStack;
  public String[] heldLocks;

  /** The numbers of the locks in {@link #heldLocks}; 0 for one that is shared or has none. */
  long[] heldIds;

  LockSite site;
  Evidence next;

  Evidence() {}

  public List<Long> held() {
    List<Long> ids = new ArrayList<>();
    for (long id : heldIds) {
      if (id != 0) {
        ids.add(id);
      }
    }
    return ids;
  }
}
