package io.pgsoak.load.workload;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.load.Dataset;
import io.pgsoak.load.Workloads;
import io.pgsoak.model.Consistency;
import io.pgsoak.testing.Configs;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.sql.Connection;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code verify} finds a batch that is gone whole, and is not misled by those that are deleted in their turn. */
class BatchSeriesTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "insert | purchases_1 | transactionid / 10000 | 3 | 4 | 5",
                "ingest | readings    | taken_at              | 4 | 5 | 6"
            })
    void aWholeBatchIsMissed(String type, String table, String batch, String gap, String first, String last)
            throws Exception {
        TestDatabase database = TestServer.shared().emptyDatabase();
        String[] keys = {"workload.type=" + type, "workload.insert.tables=1"};
        Dataset dataset = database.dataset(keys);
        dataset.prepare(1, (stage, done) -> {});
        Terminal client = Workloads.withData(Configs.of(keys)).mix(1, 1).terminal(0, new SplittableRandom(1));
        for (int connections = 0; connections < 2; connections++) {
            try (Connection connection = database.database().connect("test")) {
                client.attach(connection);
                for (int batches = 0; batches < 5; batches++) {
                    client.next();
                    client.execute();
                }
            }
        }
        String delete =
                "DELETE FROM pgsoak.%1$s WHERE %2$s = (SELECT DISTINCT %2$s FROM pgsoak.%1$s ORDER BY 1 LIMIT 1 OFFSET "
                        .formatted(table, batch);
        assertThat(dataset.verifyAndNote().failures()).isEmpty();

        database.execute("CREATE TABLE kept AS TABLE pgsoak." + table, delete + "9)");
        assertThat(dataset.verify().failures())
                .extracting(Consistency.Check::name)
                .containsExactly(last);
        database.execute("DELETE FROM pgsoak." + table);
        assertThat(dataset.verify().failures())
                .extracting(Consistency.Check::name)
                .containsExactly(last);
        database.execute("INSERT INTO pgsoak." + table + " TABLE kept");

        database.execute(delete + "0)");
        assertThat(dataset.verify().failures())
                .extracting(Consistency.Check::name)
                .containsExactly(first);
        database.execute("UPDATE pgsoak.pgsoak_dataset SET purged = true");
        assertThat(dataset.verify().failures()).isEmpty();

        database.execute(delete + "6)");
        assertThat(dataset.verify().failures())
                .extracting(Consistency.Check::name)
                .containsExactly(gap);
    }
}
