package io.pgsoak.model;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqlTextTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT a1 FROM t2 WHERE card = 4111111111111111 AND x = $12 | SELECT a1 FROM t2 WHERE card = ? AND x = $12
            UPDATE "t 5" SET p = -1.5e+10, q = .25, r = 0xFF, s = 1_000 | UPDATE "t 5" SET p = -?, q = ?, r = ?, s = ?
            INSERT INTO t VALUES ('a 7', E'b\\'8', $x$9$x$) /* 10 */    | INSERT INTO t VALUES ('****', '****', '****')
            SELECT 1 WHERE name = 'cut off 77                          | SELECT ? WHERE name = '****'
            ALTER ROLE bob PASSWORD 'x'                                | ALTER ROLE ...
            """)
    void noLiteralIsLeft(String sql, String expected) {
        assertThat(SqlText.withoutLiterals(sql)).isEqualTo(expected);
    }

    @Test
    void theColumnsThatAreSetAreNotThoseThatAreCompared() {
        assertThat(SqlText.updatedColumns("UPDATE t SET Seen = now(), \"Odd one\"=a + $1 WHERE id = $2, b = $3"))
                .containsExactlyInAnyOrder("seen", "Odd one");
        assertThat(SqlText.updatedColumns("INSERT INTO t VALUES ($1) ON CONFLICT (id) DO UPDATE SET n = t.n + $2"))
                .containsExactly("n");
    }
}
