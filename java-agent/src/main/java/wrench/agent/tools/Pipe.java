package wrench.agent.tools;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/**
 * How a tool talks to Python. It reads blocks, each after its four-byte length, and writes records
 * that end with byte 0 and whose fields byte 1 divides.
 */
final class Pipe implements Closeable {
  private final OutputStream out = new BufferedOutputStream(System.out);

  /** The next block, or null after the last. */
  byte[] read() throws IOException {
    byte[] length = System.in.readNBytes(Integer.BYTES);
    return length.length == 0 ? null : System.in.readNBytes(ByteBuffer.wrap(length).getInt());
  }

  String readText() throws IOException {
    byte[] block = read();
    return block == null ? null : new String(block, StandardCharsets.UTF_8);
  }

  void write(String... fields) throws IOException {
    for (int i = 0; i < fields.length; i++) {
      out.write(fields[i].replace('\0', '?').replace('\1', '?').getBytes(StandardCharsets.UTF_8));
      out.write(i + 1 < fields.length ? 1 : 0);
    }
  }

  @Override
  public void close() throws IOException {
    out.flush();
  }
}
