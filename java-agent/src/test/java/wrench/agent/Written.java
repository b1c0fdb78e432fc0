package wrench.agent;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import wrench.agent.core.Recording;
import wrench.agent.core.ThreadSnapshot;
import wrench.agent.output.TableSource;
import wrench.agent.output.Tables;

/** The tables that a monitor wrote, with each row as a map from column to value. */
public final class Written implements Tables {
  public final Map<String, Object> described = new HashMap<>();

  private final Map<String, List<Map<String, Object>>> tables = new HashMap<>();
  private final List<ThreadSnapshot> threads;
  private List<Map<String, Object>> rows;
  private String[] columns;

  private Written(List<ThreadSnapshot> threads) {
    this.threads = threads;
  }

  public static Written by(Consumer<Tables> source) {
    Written written = new Written(List.of());
    source.accept(written);
    return written;
  }

  public static Written by(List<? extends TableSource> sources, Recording recording) {
    recording.lock.lock();
    try {
      Written written = new Written(recording.snapshot());
      sources.forEach(source -> source.write(written));
      sources.forEach(source -> source.writeTotals(written));
      return written;
    } finally {
      recording.lock.unlock();
    }
  }

  public List<Map<String, Object>> rows(String table) {
    return tables.get(table);
  }

  public List<Map<String, Object>> rows(String table, String column, Object value) {
    return rows(table).stream()
        .filter(row -> value.equals(row.get(column)))
        .collect(Collectors.toList());
  }

  public Map<String, Object> only(String table, String column, Object value) {
    List<Map<String, Object>> found = rows(table, column, value);
    assertEquals(1, found.size(), () -> "rows with " + value + " among " + rows(table));
    return found.get(0);
  }

  public static long sum(List<Map<String, Object>> rows, String column) {
    return rows.stream().mapToLong(row -> ((Number) row.get(column)).longValue()).sum();
  }

  @Override
  public List<ThreadSnapshot> threads() {
    return threads;
  }

  @Override
  public void table(String name, String... columns) {
    this.columns = columns;
    rows = new ArrayList<>();
    assertNull(tables.put(name, rows), "a second table " + name);
  }

  @Override
  public void row(Object... values) {
    assertEquals(columns.length, values.length, "values for " + Arrays.toString(columns));
    Map<String, Object> row = new LinkedHashMap<>();
    for (int i = 0; i < values.length; i++) {
      row.put(columns[i], values[i]);
    }
    rows.add(row);
  }

  @Override
  public void describe(String key, Object value) {
    described.put(key, value);
  }
}
