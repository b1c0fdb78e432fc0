package wrench.agent.hotspot;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Finds a variable in the symbol table of a 64-bit, little-endian shared library. */
public final class ElfSymbols {
  private static final int MAGIC = 0x464C457F;
  private static final int SYMBOL_TABLE = 2;
  private static final int SECTION_BYTES = 64;
  private static final int SYMBOL_BYTES = 24;

  private ElfSymbols() {}

  /** Its distance from the library's first mapping, or -1 unless it has this name and size. */
  public static long offsetOf(byte[] library, String name, long size) {
    ByteBuffer file = ByteBuffer.wrap(library).order(ByteOrder.LITTLE_ENDIAN);
    int sections = file.getInt(0) == MAGIC ? file.getShort(0x3C) : 0;
    for (int i = 0; i < sections; i++) {
      int section = sectionAt(file, i);
      if (file.getInt(section + 4) != SYMBOL_TABLE) {
        continue;
      }
      int names = file.getInt(sectionAt(file, file.getInt(section + 0x28)) + 0x18);
      int first = file.getInt(section + 0x18);
      int end = first + file.getInt(section + 0x20);
      for (int symbol = first; symbol < end; symbol += SYMBOL_BYTES) {
        if (file.getLong(symbol + 16) == size
            && spells(library, names + file.getInt(symbol), name)) {
          return file.getLong(symbol + 8);
        }
      }
    }
    return -1;
  }

  private static int sectionAt(ByteBuffer file, int index) {
    return file.getInt(0x28) + index * SECTION_BYTES;
  }

  private static boolean spells(byte[] bytes, int start, String name) {
    for (int i = 0; i < name.length(); i++) {
      if (bytes[start + i] != name.charAt(i)) {
        return false;
      }
    }
    return bytes[start + name.length()] == 0;
  }
}
