package io.pgsoak.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pgsoak.model.SoakException;
import io.pgsoak.testing.Simulation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StoreCheckTest {
    private static final int PAGE = 4096;

    @TempDir
    static Path source;

    @TempDir
    Path directory;

    private static byte[] healthy;
    private static byte[] killedLog;

    @BeforeAll
    static void record() throws IOException {
        Path file = source.resolve("history.db");
        try (Simulation run = new Simulation(source)) {
            run.run(900, second -> 100);
        }
        healthy = Files.readAllBytes(file);
        // What kill -9 leaves: the last transaction is only in the log.
        try (Handle handle = Sqlite.connect(file, Sqlite.Access.WRITE).open()) {
            handle.execute("UPDATE runs SET target = 'from the log'");
            killedLog = Files.readAllBytes(Sqlite.log(file));
        }
    }

    @Test
    void aStoreLeftByAKilledProcessOpensWithItsLog() throws IOException {
        Path file = Files.write(directory.resolve("history.db"), healthy);
        Files.write(Sqlite.log(file), killedLog);
        assertThat(Store.openIfPresent(file)
                        .orElseThrow()
                        .runs(1)
                        .get(0)
                        .setup()
                        .target())
                .isEqualTo("from the log");
        assertThat(file).hasBinaryContent(healthy);
        assertThat(Store.open(file).runs(1).get(0).setup().target()).isEqualTo("from the log");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 100, PAGE, 10 * PAGE, -PAGE, -1})
    void truncated(int length) throws IOException {
        assertRefused(Arrays.copyOf(healthy, length < 0 ? healthy.length + length : length), "is damaged");
    }

    @Test
    void anyOverwrittenPage() throws IOException {
        int free = Sqlite.connect(source.resolve("history.db"), Sqlite.Access.WRITE)
                .withHandle(handle -> Sqlite.pragma(handle, "freelist_count"));
        assertThat(free).as("pages whose content does not matter").isZero();
        SplittableRandom random = new SplittableRandom(1);
        for (int page = 0; page < healthy.length / PAGE; page += 3) {
            byte[] noise = new byte[PAGE];
            if (page % 2 == 0) {
                random.nextBytes(noise);
            }
            byte[] bytes = healthy.clone();
            System.arraycopy(noise, 0, bytes, page * PAGE, PAGE);
            assertRefused(bytes, "is damaged");
        }
    }

    @Test
    void oneBitInAFrame() throws IOException {
        byte[] frame = Sqlite.connect(source.resolve("history.db"), Sqlite.Access.WRITE)
                .withHandle(handle -> handle.select("SELECT data FROM minutes WHERE source = 'load' LIMIT 1 OFFSET 3")
                        .mapTo(byte[].class)
                        .one());
        byte[] bytes = healthy.clone();
        bytes[com.google.common.primitives.Bytes.indexOf(bytes, frame) + 5] ^= 1;
        assertRefused(bytes, "checksum");
    }

    @Test
    void damagedWithALog() throws IOException {
        byte[] bytes = healthy.clone();
        Arrays.fill(bytes, bytes.length - PAGE, bytes.length, (byte) 0);
        Path log = Files.write(directory.resolve("history.db-wal"), killedLog);
        assertRefused(bytes, "is damaged");
        assertRefused(new byte[0], "is damaged");
        assertThat(log).hasBinaryContent(killedLog);
    }

    @Test
    void notADatabase() throws IOException {
        assertRefused("not a database".repeat(1000).getBytes(UTF_8), "not a database");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE TABLE runs (id)",
                "CREATE TABLE flyway_schema_history AS SELECT 'V1__shop.sql' script, 1 version, 1 success"
            })
    void foreign(String sql) throws IOException {
        Path other = directory.resolve("other");
        Sqlite.connect(other, Sqlite.Access.WRITE).useHandle(handle -> handle.execute(sql));
        assertRefused(Files.readAllBytes(other), "not pgsoak's history");
    }

    @Test
    void newer() throws IOException {
        Path other = Files.write(directory.resolve("other"), healthy);
        Sqlite.connect(other, Sqlite.Access.WRITE)
                .useHandle(handle ->
                        handle.execute("UPDATE flyway_schema_history SET version = 999 WHERE installed_rank = 2"));
        assertRefused(Files.readAllBytes(other), "newer pgsoak");
    }

    private void assertRefused(byte[] bytes, String why) throws IOException {
        Path file = Files.write(directory.resolve("history.db"), bytes);
        boolean logged = Files.exists(Sqlite.log(file));
        assertThatThrownBy(() -> Store.open(file))
                .isInstanceOf(SoakException.class)
                .hasMessageContaining(why);
        assertThatThrownBy(() -> Store.openIfPresent(file))
                .isInstanceOf(SoakException.class)
                .hasMessageContaining(why);
        assertThat(Arrays.equals(Files.readAllBytes(file), bytes))
                .as("untouched")
                .isTrue();
        assertThat(Files.exists(Sqlite.log(file))).isEqualTo(logged);
    }
}
