package io.pgsoak.capture.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StatementTextsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '~', quoteCharacter = '`', textBlock = """
            SELECT 1 FROM t WHERE "t"."a" = $1 AND b > $2::date LIMIT $3        ~ SELECT 1 FROM t WHERE "t"."a" = EQUAL(a) AND b > LOWER_BOUND(b)::date LIMIT LIMIT()
            SELECT * FROM t WHERE a NOT IN ('x', E'y\\'') /* z */ OFFSET 77      ~ SELECT * FROM t WHERE a NOT IN (EQUAL(a), EQUAL(a)) OFFSET 0
            SELECT * FROM t WHERE a BETWEEN $1::int AND $2 ORDER BY 2, 1        ~ SELECT * FROM t WHERE a BETWEEN LOWER_BOUND(a)::int AND UPPER_BOUND(a) ORDER BY 2, 1
            SELECT * FROM t WHERE lower(a::text) = lower($$x$$) OR b = ANY($1)  ~ SELECT * FROM t WHERE lower(a::text) = lower(EQUAL(a)) OR b = ANY(ANY(b))
            SELECT * FROM t WHERE a > now() - interval $1 AND $2 = t.b          ~ SELECT * FROM t WHERE a > now() - interval '1 minute' AND EQUAL(b) = t.b
            SELECT to_char(a, $1) FROM t                                        ~
            SELECT nextval($1), a FROM t                                        ~
            SELECT a INTO other FROM t                                          ~
            SELECT a FROM t; DROP TABLE t                                       ~
            """)
    void eachConstantOfAQueryIsReplacedOrTheQueryIsNotKept(String sql, String expected) {
        assertThat(ReadQuery.of(Tokens.of(sql))
                        .map(query -> query.write(place -> {
                            ReadQuery.Slot slot = query.slots().get(place);
                            return slot.use() == ReadQuery.Use.FIXED
                                    ? slot.text()
                                    : slot.use() + "(" + slot.text() + ")";
                        })))
                .isEqualTo(Optional.ofNullable(expected));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', quoteCharacter = '`', textBlock = """
            UPDATE ONLY s."T" x SET a = a + $1, (b, c) = ($2, $3), d = now() WHERE e = $4       ~ UPDATE T {a=COUNTER, b=VALUE, c=VALUE, d=NOW} counted
            INSERT INTO t (a) VALUES ($1) ON CONFLICT (a) DO UPDATE SET b = $2                  ~ INSERT t {a=VALUE}; UPDATE t {b=VALUE}
            WITH d AS (DELETE FROM t WHERE at < $1 RETURNING *) INSERT INTO u SELECT * FROM d   ~ DELETE t {} oldest; INSERT u {} counted
            DELETE FROM t WHERE id = (SELECT id FROM t LIMIT $1 FOR UPDATE OF t SKIP LOCKED)    ~ DELETE t {} counted oldest
            MERGE INTO t USING u ON a WHEN MATCHED THEN UPDATE SET b = $1                       ~ UPDATE t {b=VALUE}
            IF a THEN UPDATE t SET b = $1; END IF                                               ~ UPDATE t {b=VALUE}
            COPY t (a) FROM STDIN                                                               ~ INSERT t {a=VALUE} counted
            SELECT 'DELETE FROM t' FROM t FOR NO KEY UPDATE                                     ~ ``
            """)
    void writesAreFoundWhereverTheyStand(String sql, String expected) {
        assertThat(WriteClause.in(Tokens.of(sql), true).stream()
                        .map(clause -> clause.change() + " " + clause.table().name() + " " + clause.columns()
                                + (clause.main() ? " counted" : "") + (clause.oldestFirst() ? " oldest" : ""))
                        .collect(Collectors.joining("; ")))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'s3'",
                "E'\\' s3'",
                "'a''s3'",
                "$x$ $$ s3 $x$",
                "U&'s3'",
                "X'53'",
                "1.53e3",
                "0x53",
                "1_053",
                "1 /* /* */ s3 */",
                "1 -- s3",
                "'s3"
            })
    void noFormOfLiteralOrCommentIsLeftInAText(String literal) {
        assertThat(Tokens.of("SELECT a FROM t WHERE b =" + literal).withoutConstants())
                .startsWith("SELECT a FROM t WHERE b =")
                .doesNotContain("3");
    }
}
