package io.pgsoak.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.model.SoakException;
import io.pgsoak.testing.Certificates;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A server that lets in only those who come with TLS and a certificate, reached with libpq's keywords. */
class TlsTest {
    private static final String EC = "ec -pkeyopt ec_paramgen_curve:P-256";

    @TempDir
    static Path directory;

    private static Certificates certificates;
    private static TestServer server;

    @BeforeAll
    static void start() throws Exception {
        certificates = new Certificates(directory.resolve("ours"));
        certificates.issue("server", EC, "localhost");
        certificates.issue("rsa", "rsa:2048", "soaker");
        certificates.issue("ec", EC, "soaker");
        certificates.openssl("rsa -traditional -in rsa.key -out rsa-traditional.key");
        certificates.openssl("rsa -traditional -aes128 -passout pass:hunter2 -in rsa.key -out rsa-old-encrypted.key");
        certificates.openssl("ec -in ec.key -out ec-traditional.key");
        certificates.openssl("pkcs8 -topk8 -in rsa.key -passout pass:hunter2 -out rsa-encrypted.key");
        certificates.openssl("pkcs8 -topk8 -nocrypt -in rsa.key -outform DER -out rsa-der.pk8");
        certificates.openssl(
                "pkcs12 -export -name user -in rsa.crt -inkey rsa.key -passout pass:hunter2 -out rsa-store.p12");

        server = new TestServer(null, Map.of());
        TestDatabase admin = server.database("postgres");
        Path data = Path.of(admin.text("SHOW data_directory"));
        for (String name : List.of("server.crt", "server.key", "ca.crt")) {
            Files.setOwner(Files.copy(certificates.file(name), data.resolve(name)), Files.getOwner(data));
        }
        admin.execute(
                "CREATE ROLE soaker LOGIN", "ALTER SYSTEM SET ssl = on", "ALTER SYSTEM SET ssl_ca_file = 'ca.crt'");
        Files.writeString(
                data.resolve("pg_hba.conf"),
                "hostssl all soaker all cert\nhost all soaker all reject\nhost all all all scram-sha-256\n");
        server.restart();
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    private static Database database(String keywords) {
        return new Database(ConnectionString.parse(
                "host=localhost dbname=postgres user=soaker sslmode=verify-full port="
                        + server.database("postgres").port() + " sslrootcert=" + certificates.file("ca.crt") + " "
                        + keywords,
                Map.of()));
    }

    private static String client(String key) {
        return "sslcert=" + certificates.file(key.replaceFirst("[-.].*", ".crt")) + " sslkey=" + certificates.file(key);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "rsa.key",
                "ec.key",
                "rsa-traditional.key",
                "ec-traditional.key",
                "rsa-encrypted.key",
                "rsa-old-encrypted.key",
                "rsa-der.pk8",
                "rsa-store.p12"
            })
    void aClientCertificateLogsIn(String key) {
        String seen = database(client(key) + " sslpassword=hunter2")
                .jdbi("test")
                .withHandle(handle -> handle.select(
                                "SELECT client_dn FROM pg_stat_ssl WHERE pid = pg_backend_pid() AND ssl")
                        .mapTo(String.class)
                        .one());
        assertThat(seen).isEqualTo("/CN=soaker");
    }

    @Test
    void whatCannotBeVerifiedIsRefusedWithItsCause() throws Exception {
        Certificates others = new Certificates(directory.resolve("others"));
        assertRefused("", "client certificate");
        assertRefused(client("rsa.key") + " host=127.0.0.1", "127.0.0.1 could not be verified");
        assertRefused(client("rsa.key") + " sslrootcert=" + others.file("ca.crt"), "sslrootcert");
        assertRefused(client("rsa.key") + " sslrootcert=system", "sslrootcert");
        assertRefused(client("rsa-encrypted.key") + " sslpassword=hunter3", "sslpassword");
        assertRefused(client("rsa-absent.key"), "rsa-absent.key");
    }

    private static void assertRefused(String keywords, String expected) {
        assertThatThrownBy(() -> database(keywords).checkServer())
                .isInstanceOfSatisfying(
                        SoakException.class,
                        error -> assertThat(error.problem() + " " + error.hint())
                                .contains(expected)
                                .doesNotContain("hunter"));
    }
}
