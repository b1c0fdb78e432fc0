package wrench.agent.core;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import wrench.agent.Fixture;

class TablesTest {
  private static final class Item extends SharedTable.Entry {
    Item(long key) {
      super(key);
    }
  }

  @Test
  void anOwnTableKeepsEveryEntryAsItGrows() {
    OwnTable<Item> table = new OwnTable<>();
    for (int i = 0; i < 1000; i++) {
      table.add(new Item(Keyed.pair(i, -i)));
    }
    for (int i = 0; i < 1000; i++) {
      assertEquals(Keyed.pair(i, -i), table.get(Keyed.pair(i, -i)).key);
    }
    assertNull(table.get(1));
    assertEquals(1000, table.list().size());
  }

  @Test
  void clearedTablesShareNoEntry() {
    OwnTable<Item> table = new OwnTable<>();
    table.add(new Item(1));
    table.clear();
    table.add(new Item(2));
    assertNull(table.get(1));
    assertEquals(List.of(), new OwnTable<Item>().list());
  }

  @Test
  void threadsThatRaceForAKeyGetOneEntry() throws InterruptedException {
    SharedTable<Item> table = new SharedTable<>(64, new MemoryBudget(1 << 20));
    Set<Item> returned = ConcurrentHashMap.newKeySet();
    Fixture.onThreads(
        4, () -> IntStream.range(0, 2000).forEach(key -> returned.add(table.add(new Item(key)))));
    assertEquals(2000, table.entries().size());
    assertEquals(Set.copyOf(table.entries()), returned);
  }

  @Test
  void aKeyTellsWhereOneNameEndsAndTheNextBegins() {
    assertNotEquals(Keyed.mix(Keyed.mix(0, "ab"), "c"), Keyed.mix(Keyed.mix(0, "a"), "bc"));
    assertNotEquals(Keyed.pair(1, -1), Keyed.pair(2, -1));
  }
}
