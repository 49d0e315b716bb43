package io.pgsoak.sample.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import io.pgsoak.testing.Watcher;
import java.util.Collections;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What is left of each kind of counter, on a real server. */
class CounterSamplerTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            CREATE TABLE t (id serial); SELECT setval('t_id_seq', 2147483000)                                           | public.t | 646
            CREATE TABLE t (id smallint GENERATED ALWAYS AS IDENTITY (START 32001))                                     | public.t | 765
            CREATE SEQUENCE t_id_seq START 2147483001; CREATE TABLE t (id int DEFAULT nextval('t_id_seq'))              | public.t | 645
            CREATE SEQUENCE t_id_seq START 901; CREATE TABLE t (id numeric(5, 2) DEFAULT nextval('t_id_seq'))           | public.t | 97
            CREATE DOMAIN d AS smallint; CREATE SEQUENCE t_id_seq; CREATE TABLE t (id d DEFAULT nextval('t_id_seq'))    | public.t | 32765
            CREATE SEQUENCE t_id_seq AS smallint INCREMENT -1                                                           | public.t_id_seq | 32766
            CREATE SEQUENCE t_id_seq START 9223372036854775000                                                          | public.t_id_seq | 806
            CREATE TABLE t (id bigserial PRIMARY KEY); CREATE TABLE a (t bigint UNIQUE REFERENCES t); CREATE TABLE b (a smallint REFERENCES a (t)) | public.b | 32765
            CREATE SEQUENCE t_id_seq AS smallint CYCLE                                                                  | |
            CREATE SEQUENCE t_id_seq; CREATE TABLE t (id smallint DEFAULT nextval('t_id_seq') % 100)                    | |
            """)
    void aSequenceEndsWhereItsNarrowestColumnDoes(String setUp, String subject, Long left) throws Exception {
        TestDatabase database = TestServer.shared().emptyDatabase();
        database.execute(setUp);
        if (!setUp.contains("setval")) {
            database.execute("SELECT nextval('t_id_seq')");
        }
        try (Watcher watcher = new Watcher(database)) {
            database.execute("SELECT nextval('t_id_seq')");
            assertThat(Maps.filterKeys(
                            watcher.sample().latest(Metric.VALUES_LEFT),
                            key -> key.labels().contains("sequence")))
                    .isEqualTo(
                            subject == null
                                    ? Map.of()
                                    : Map.of(Metric.VALUES_LEFT.of(subject, "sequence"), left.doubleValue()));
        }
    }

    @Test
    void aRoleThatCannotReadSequencesIsToldWhatToGrant() throws Exception {
        TestDatabase database = TestServer.shared().emptyDatabase();
        database.execute("CREATE TABLE t (id serial)");
        try (Watcher watcher = new Watcher(database.asNewRole("IN ROLE pg_monitor"))) {
            assertThat(watcher.unavailable()).contains("GRANT SELECT ON ALL SEQUENCES IN SCHEMA public TO role_");
        }
    }

    @ParameterizedTest
    @MethodSource("io.pgsoak.testing.TestServer#versions")
    void multixactMembersAreCountedBetweenCheckpointsByPgMonitor(String version) throws Exception {
        SeriesKey members = Metric.VALUES_LEFT.of("server", "multixact_members");
        try (TestServer server =
                new TestServer(TestServer.binDirOf(version), Map.of("max_prepared_transactions", "9"))) {
            TestDatabase database = server.database("postgres");
            database.execute(
                    "CREATE TABLE parent (id int PRIMARY KEY)",
                    "INSERT INTO parent VALUES (1)",
                    "CREATE TABLE child (p int REFERENCES parent)");
            for (int i = 0; i < 9; i++) {
                database.execute("BEGIN", "INSERT INTO child VALUES (1)", "PREPARE TRANSACTION 'tx" + i + "'");
            }
            database.execute("CHECKPOINT");
            try (Watcher watcher = new Watcher(database.asNewRole("IN ROLE pg_monitor"))) {
                long before = watcher.level(members);
                database.execute(
                        Collections.nCopies(100, "INSERT INTO child VALUES (1)").toArray(String[]::new));
                assertThat(before - watcher.sample().last(members)).isEqualTo(1000);
                database.execute("CHECKPOINT");
                assertThat(before - watcher.sample().last(members))
                        .as("by the server's own offset")
                        .isEqualTo(1000);
            }
        }
    }
}
