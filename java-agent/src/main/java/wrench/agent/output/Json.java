package wrench.agent.output;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Map;

/** Writes JSON as plain ASCII, so that no name, however odd, can be mis-encoded. */
public class Json {
  private final OutputStream out;
  private final byte[] buffer = new byte[16 * 1024];
  private int used;

  public Json(OutputStream out) {
    this.out = out;
  }

  /** Writes a null, boolean, number, string, array, iterable or map. */
  public void value(Object value) {
    if (value instanceof Long || value instanceof Integer) {
      number(((Number) value).longValue());
    } else if (value instanceof Double) {
      thousandths((Double) value);
    } else if (value == null) {
      raw("null");
    } else if (value instanceof String) {
      string((String) value);
    } else if (value instanceof Object[]) {
      array((Object[]) value);
    } else if (value instanceof Map) {
      char separator = '{';
      for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
        put(separator);
        string(entry.getKey().toString());
        put(':');
        value(entry.getValue());
        separator = ',';
      }
      raw(separator == '{' ? "{}" : "}");
    } else if (value instanceof Iterable) {
      char separator = '[';
      for (Object item : (Iterable<?>) value) {
        put(separator);
        value(item);
        separator = ',';
      }
      raw(separator == '[' ? "[]" : "]");
    } else if (value instanceof Boolean) {
      raw(String.valueOf(value));
    } else {
      throw new IllegalArgumentException("JSON has no form for " + value.getClass());
    }
  }

  /** Writes ASCII as it is. */
  public void raw(String text) {
    for (int i = 0; i < text.length(); i++) {
      put(text.charAt(i));
    }
  }

  public void flush() {
    try {
      out.write(buffer, 0, used);
      used = 0;
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  final void array(Object[] values) {
    put('[');
    for (int i = 0; i < values.length; i++) {
      if (i > 0) {
        put(',');
      }
      value(values[i]);
    }
    put(']');
  }

  /** Nearly all of a profile is whole numbers, so they go straight into the buffer. */
  final void number(long number) {
    if (number < 0) {
      raw(Long.toString(number));
      return;
    }
    if (used + 20 > buffer.length) {
      flush();
    }
    int digits = 1;
    for (long bound = 10; digits < 19 && number >= bound; bound *= 10) {
      digits++;
    }
    used += digits;
    for (int at = used - 1; digits-- > 0; number /= 10) {
      buffer[at--] = (byte) ('0' + number % 10);
    }
  }

  private void string(String text) {
    put('"');
    for (int i = 0; i < text.length(); i++) {
      char letter = text.charAt(i);
      if (letter < ' ' || letter > '~' || letter == '"' || letter == '\\') {
        raw("\\u" + Integer.toHexString(0x10000 | letter).substring(1));
      } else {
        put(letter);
      }
    }
    put('"');
  }

  private void put(char ascii) {
    if (used == buffer.length) {
      flush();
    }
    buffer[used++] = (byte) ascii;
  }

  /** The JDK's own way initialises large tables, and only for some values. */
  private void thousandths(double value) {
    long scaled = Math.round(Math.abs(value) * 1000);
    raw(value < 0 ? "-" : "");
    number(scaled / 1000);
    put('.');
    raw(Long.toString(1000 + scaled % 1000).substring(1));
  }
}
