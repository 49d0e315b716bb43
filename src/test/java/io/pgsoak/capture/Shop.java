package io.pgsoak.capture;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import com.google.common.util.concurrent.Uninterruptibles;
import io.pgsoak.load.workload.Workload;
import io.pgsoak.testing.TestDatabase;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;

/** An application under a steady load of its own, with the marker in its values and in its statements' literals. */
final class Shop implements AutoCloseable {
    static final String MARKER = "zqmarker";

    private final AtomicBoolean stop = new AtomicBoolean();
    private final FutureTask<Boolean> load;

    Shop(TestDatabase database) throws IOException {
        try (Connection connection = database.database().connect("shop")) {
            Workload.Work.of(Resources.toString(Resources.getResource(Shop.class, "shop.sql"), UTF_8))
                    .run(connection);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        load = new FutureTask<>(() -> {
            try (Connection connection = database.database().connect("shop");
                    Statement statement = connection.createStatement()) {
                SplittableRandom random = new SplittableRandom(1);
                for (int turn = 0; !stop.get(); turn++) {
                    for (String sql : statements(turn, 1 + random.nextInt(5000))) {
                        statement.execute(sql);
                    }
                    Thread.sleep(10);
                }
            }
            return true;
        });
        new Thread(load).start();
    }

    private static List<String> statements(int turn, int id) {
        String customer = "tenant_id = " + (1 + id % 7) + " AND id = " + id;
        String sku = "'SKU-zqmarker" + (1 + id % 2000) + "'";
        String order = "'" + new UUID(7, turn) + "'";
        List<String> all = new ArrayList<>(List.of(
                "/* zqmarker */ INSERT INTO jobs (payload) VALUES ($zq$zqmarker" + "0123456789".repeat(96) + "$zq$)",
                "DELETE FROM jobs WHERE id = (SELECT id FROM jobs ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED)",
                "UPDATE customers SET seen = now() WHERE " + customer));
        if (turn % 2 == 0) {
            all.addAll(List.of(
                    "BEGIN",
                    "SELECT stock FROM products WHERE sku = " + sku,
                    "INSERT INTO \"Sales Dept\".\"Orders\" (id, tenant_id, customer, status, due, details) VALUES ("
                            + order + ", " + (1 + id % 7) + ", " + id
                            + ", 'sent', now() + interval '1 day', '{\"zqmarker\": \"zqmarker0123456789abcdef0123456789abcdef\"}')",
                    "INSERT INTO \"Sales Dept\".lines VALUES (" + order + ", 1, " + sku + ", 987654321), (" + order
                            + ", 2, " + sku + ", 5)",
                    "UPDATE products SET stock = stock - 1 WHERE sku = " + sku,
                    "COMMIT"));
        }
        if (turn % 3 == 0) {
            all.add("CALL log_event(E'zqmarker\\'s " + new UUID(turn, id) + "')");
            all.add("SELECT address FROM paying WHERE " + customer + " AND nickname != 'zqmarker' -- zqmarker");
            all.add("SET application_name = zqmarker");
        }
        if (turn % 7 == 0) {
            all.add(turn % 21 == 0 ? "TRUNCATE staging" : "INSERT INTO staging SELECT generate_series(1, 50)");
        }
        return all;
    }

    @Override
    public void close() throws ExecutionException {
        stop.set(true);
        Uninterruptibles.getUninterruptibly(load);
    }
}
