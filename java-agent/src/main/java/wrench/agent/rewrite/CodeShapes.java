package wrench.agent.rewrite;

import org.objectweb.asm.ClassReader;

/**
 * The locals and the length of each method's code, in the order of the class file. ASM tells them
 * only after the code, which is too late for a rewrite in one pass.
 */
final class CodeShapes {
  final int[] maxLocals;
  final int[] length;
  final String[] names;

  CodeShapes(ClassReader reader) {
    char[] buffer = new char[reader.getMaxStringLength()];
    int offset = reader.header + 6;
    offset += 2 + 2 * reader.readUnsignedShort(offset);
    int fields = reader.readUnsignedShort(offset);
    offset += 2;
    for (int field = 0; field < fields; field++) {
      int attributes = reader.readUnsignedShort(offset + 6);
      for (offset += 8; attributes > 0; attributes--) {
        offset += 6 + reader.readInt(offset + 2);
      }
    }
    int methods = reader.readUnsignedShort(offset);
    offset += 2;
    maxLocals = new int[methods];
    length = new int[methods];
    names = new String[methods];
    for (int method = 0; method < methods; method++) {
      names[method] = reader.readUTF8(offset + 2, buffer);
      int attributes = reader.readUnsignedShort(offset + 6);
      for (offset += 8; attributes > 0; attributes--) {
        if (reader.readUTF8(offset, buffer).equals("Code")) {
          maxLocals[method] = reader.readUnsignedShort(offset + 8);
          length[method] = reader.readInt(offset + 10);
        }
        offset += 6 + reader.readInt(offset + 2);
      }
    }
  }
}
