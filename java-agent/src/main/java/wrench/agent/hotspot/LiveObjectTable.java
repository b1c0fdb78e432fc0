package wrench.agent.hotspot;

import static wrench.agent.hotspot.Fields.UNSAFE;

import java.io.BufferedReader;
import java.io.FileReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;

/**
 * The table in which async-profiler keeps a weak JNI handle to each object that it samples. The
 * library has room for 1,024 and drops them all when it stops, so the agent takes them out as they
 * come and puts each back once it is done with it, for the library to delete.
 *
 * <p>The layout is that of {@code LiveRefs} in the library's objectSampler.cpp. The library holds
 * its lock from a stop to the next start, so the slots are touched only while they are valid.
 */
public final class LiveObjectTable {
  public static final int SLOTS = 1024;

  private static final String SYMBOL = "_ZL9live_refs";
  private static final long HANDLES = 8;
  private static final long DETAILS = HANDLES + 8L * SLOTS;
  private static final long DETAIL_BYTES = 24;
  private static final long FULL = DETAILS + DETAIL_BYTES * SLOTS;
  private static final long BYTES = FULL + 8;

  /** The library's number for a stack that found no room. It marks a handle that was put back. */
  private static final long NO_TRACE = Integer.MAX_VALUE;

  private static final long HANDLE_TAG = 3;

  /** ZGC leaves its colours in these bits of a reference that it clears. */
  private static final int COLOUR_BITS = 16;

  private final long address;

  private LiveObjectTable(long address) {
    this.address = address;
  }

  /** In a library that was just loaded from a file of this name. Null if it is not as expected. */
  public static LiveObjectTable find(byte[] library, String fileName) {
    long offset = ElfSymbols.offsetOf(library, SYMBOL, BYTES);
    try (BufferedReader maps =
        new BufferedReader(new FileReader("/proc/self/maps", StandardCharsets.ISO_8859_1))) {
      for (String line = maps.readLine(); line != null && offset >= 0; line = maps.readLine()) {
        if (line.contains(fileName)) {
          long address = Long.parseUnsignedLong(line.substring(0, line.indexOf('-')), 16) + offset;
          boolean startsLocked = UNSAFE.getInt(null, address) == 1;
          return startsLocked ? new LiveObjectTable(address) : null;
        }
      }
    } catch (IOException notLinux) {
      // The flight recorder's samples are left.
    }
    return null;
  }

  /** Whether a collection has found the handle's object dead. */
  public static boolean isCleared(long handle) {
    return UNSAFE.getLong(null, handle & ~HANDLE_TAG) >>> COLOUR_BITS == 0;
  }

  /** Whether the library sees that too, and so deletes the handle when it needs the slot. */
  public static boolean isReusable(long handle) {
    return UNSAFE.getLong(null, handle & ~HANDLE_TAG) == 0;
  }

  /** The methods below need the lock. Samples that come while it is held are not followed. */
  public boolean tryLock() {
    return UNSAFE.compareAndSetInt(null, address, 0, 1);
  }

  public void unlock() {
    UNSAFE.putLong(null, address + FULL, 0);
    UNSAFE.compareAndSetInt(null, address, 1, 0);
  }

  /** 0 for an empty slot. */
  public long handle(int slot) {
    return UNSAFE.getLong(null, address + HANDLES + 8L * slot);
  }

  public boolean wasPutBack(int slot) {
    return trace(slot) == NO_TRACE;
  }

  public long size(int slot) {
    return UNSAFE.getLong(null, detail(slot));
  }

  /** The native thread's id in the upper half, and the stack's number in the batch in the lower. */
  public long trace(int slot) {
    return UNSAFE.getLong(null, detail(slot) + 8);
  }

  /** A reading of the nano clock. */
  public long time(int slot) {
    return UNSAFE.getLong(null, detail(slot) + 16);
  }

  public void empty(int slot) {
    UNSAFE.putLong(null, address + HANDLES + 8L * slot, 0);
  }

  public void putBack(int slot, long handle) {
    UNSAFE.putLong(null, detail(slot), 0);
    UNSAFE.putLong(null, detail(slot) + 8, NO_TRACE);
    UNSAFE.putLong(null, address + HANDLES + 8L * slot, handle);
  }

  private long detail(int slot) {
    return address + DETAILS + DETAIL_BYTES * slot;
  }
}
