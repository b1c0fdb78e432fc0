package wrench.agent.tools.flight;

import wrench.agent.output.Json;

/** Writes tables one after another. */
final class TableWriter {
  private final Json json;
  private boolean anyTable;
  private boolean anyRow;

  TableWriter(Json json) {
    this.json = json;
  }

  /** Spaces divide the columns. */
  void table(String name, String columns) {
    json.raw(anyTable ? "]}," : "");
    json.value(name);
    json.raw(":{\"columns\":");
    json.value(columns.split(" "));
    json.raw(",\"rows\":[");
    anyTable = true;
    anyRow = false;
  }

  void row(Object... values) {
    json.raw(anyRow ? "," : "");
    json.value(values);
    anyRow = true;
  }

  void finish() {
    json.raw("]}");
  }
}
