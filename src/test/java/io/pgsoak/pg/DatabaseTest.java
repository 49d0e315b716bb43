package io.pgsoak.pg;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DatabaseTest {
    @Test
    void itConnectsThroughAUnixSocketWithThePasswordFromAFile(@TempDir Path directory) throws IOException {
        TestDatabase admin = TestServer.shared().database("postgres");
        Path file = Files.writeString(
                directory.resolve("pgpass"),
                "other:*:*:*:wrong\nlocalhost:" + admin.port() + ":*:pgsoak:"
                        + admin.address().password() + "\n");
        ConnectionString socket = ConnectionString.parse(
                "host=/tmp dbname=postgres user=pgsoak port=" + admin.port(), Map.of("PGPASSFILE", file.toString()));
        assertThat(new TestDatabase(socket).text("SELECT inet_client_addr() IS NULL"))
                .isEqualTo("t");
    }
}
