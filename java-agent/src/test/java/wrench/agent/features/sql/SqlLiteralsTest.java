package wrench.agent.features.sql;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SqlLiteralsTest {
  @Test
  void literalsBecomeMarksAndNamesStay() {
    check(
        "select t1.a from t1 where b = ? and c > ?",
        "select t1.a\n from t1 where b = 'it''s' and c > -1.5e-3");
    check(
        "select ? as \"N\" from \"T\" where \"T\".\"id\" = ?",
        "select \"Name\" as \"N\" from \"T\" where \"T\".\"id\" = 0x1F");
    check(
        "insert into \"t\" (\"a\", \"b\") values (?, ?)",
        "insert into \"t\" (\"a\", \"b\") values (1, \"x\")");
    check(
        "select sid, serial#, min(?, ?) from v$session",
        "select sid, serial#, min($12.50, 2) from v$session");
    check("select [a b], c[?] from t", "select [a b], c['x'] from t -- it's all");
    check(
        "update `t` set \"a\" = ? where b = ?",
        "update `t` set \"a\" = true /* by 7 */ where b = $1 -- 9");
    check(
        "select a - ? from #temp where b like ? escape ? and c = ?",
        "select a - 1 from #temp where b like 'x' escape '\\' and c = 2");
  }

  @Test
  void listsOfAnyLengthAreOneStatement() {
    check("select a from t where b IN (?)", "select a from t where b IN (1, 2,'x', ?)");
    check("insert into t values (?, ?)", "insert into t values (1, 'a'), (2, 'b'),(3, 'c')");
  }

  @Test
  void noDialectsStringGetsThrough() {
    for (String sql :
        List.of(
            "select 'a\\' hunter2 \\'b'",
            "select 'C:\\', 'hunter2'",
            "select $$hunter2$$, $x$ $$ hunter2 $x$",
            "select q'[it's hunter2]', N'hunter2', E'hunter2'",
            "select a from t where b = \"hunter2\" or c in (\"hunter2\") or d like \"hunter2\"",
            "insert into t (a) values (\"hunter2\")",
            "select md5(\"hunter2\"), \"my hunter2\"",
            "create user bob identified by hunter2",
            "select 1 # hunter2",
            "select \"hunter2\" from t where a in (select b from u) and token = \"hunter2\"",
            "update t set a = cast(b as char), token = \"hunter2\" where \"hunter2\" = c",
            "insert into t values (1) on duplicate key update token = \"hunter2\"",
            "select trim (both 'x' from \"hunter2\"), a is distinct from \"hunter2\"",
            "select [owner's name] from t where token = 'hunter2'",
            "select serial#, a # b, 'a\nhunter2' from t",
            "select '''it's hunter2'''",
            "administer key management set keystore open identified by hunter2",
            "select /* a /* b */ hunter2 */ 1",
            "select 'hunter2")) {
      assertFalse(SqlLiterals.without(sql).contains("hunter2"), sql);
    }
  }

  @Test
  void anyTextEndsWithinTheLimit() {
    Random random = new Random(1);
    String letters = "'\"`$#/*-\\(),.? \n01aqe€\0";
    for (int i = 0; i < 5000; i++) {
      StringBuilder sql = new StringBuilder();
      random
          .ints(random.nextInt(20), 0, letters.length())
          .forEach(at -> sql.append(letters.charAt(at)));
      assertTrue(SqlLiterals.without(sql.toString()).length() <= sql.length(), sql.toString());
    }
    assertEquals(SqlLiterals.LONGEST + 1, SqlLiterals.without("a, ".repeat(1_000_000)).length());
  }

  private static void check(String expected, String sql) {
    assertEquals(expected, SqlLiterals.without(sql));
  }
}
