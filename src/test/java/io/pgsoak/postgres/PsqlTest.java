package io.pgsoak.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.base.Splitter;
import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.model.SoakException;
import io.pgsoak.testing.Certificates;
import io.pgsoak.testing.Ports;
import io.pgsoak.testing.Shell;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Holds pgsoak to psql. Each row gives both the same string, variables and files. They must get the same session, as must a
 * psql that pgsoak starts, or both be refused.
 *
 * <p>A row's second column sets variables ({@code NAME=VALUE}) and writes files under the home directory ({@code FILE<TEXT},
 * with a tilde for a line break, or {@code FILE<@NAME} for one of the certificates' files). Its last column is a part of the
 * session's description or, after an exclamation mark, of pgsoak's error.
 */
class PsqlTest {
    private static final String EC = "ec -pkeyopt ec_paramgen_curve:P-256";
    private static final Path SYSTEM_SOCKETS = Path.of("/var/run/postgresql");

    private static final String SESSION = """
            SELECT concat_ws(' ', CASE WHEN pg_is_in_recovery() THEN 'standby' ELSE 'primary' END, current_database(), current_user,
                CASE WHEN inet_client_addr() IS NULL THEN 'socket' WHEN ssl THEN 'tls' ELSE 'plain' END, client_dn, version,
                current_setting('work_mem'), to_char(timestamptz '2030-01-01Z', 'OF'))
            FROM pg_stat_ssl WHERE pid = pg_backend_pid()
            """;

    @TempDir
    static Path directory;

    private static final Map<String, String> NAMES = new HashMap<>();
    private static Certificates certificates;
    private static TestServer primary;
    private static TestServer standby;
    private static boolean hasDefaultSocket;

    @TempDir
    Path home;

    @BeforeAll
    static void start() throws Exception {
        makeCertificates();
        Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwxr-xr-x"));
        Path sockets = Files.setPosixFilePermissions(
                Files.createDirectory(directory.resolve("s")), PosixFilePermissions.fromString("rwxrwxrwx"));
        String all = TestServer.SOCKETS + "," + sockets;
        Path shared = Path.of(TestServer.shared().database("postgres").text("SHOW data_directory"));
        boolean maySystem =
                Files.exists(SYSTEM_SOCKETS) && Files.getOwner(SYSTEM_SOCKETS).equals(Files.getOwner(shared));
        hasDefaultSocket = maySystem || Files.notExists(SYSTEM_SOCKETS);
        primary = new TestServer(
                null,
                Map.of(
                        "unix_socket_directories",
                        maySystem ? all + "," + SYSTEM_SOCKETS : all,
                        "shared_buffers",
                        "16MB",
                        "work_mem",
                        "4MB",
                        "timezone",
                        "Asia/Tokyo",
                        "log_timezone",
                        "Asia/Tokyo"));
        TestDatabase admin = primary.database("postgres");
        Path data = Path.of(admin.text("SHOW data_directory"));
        for (String name : List.of("server.crt", "server.key", "ca.crt")) {
            Files.setOwner(Files.copy(certificates.file(name), data.resolve(name)), Files.getOwner(data));
        }
        admin.execute(
                "CREATE ROLE ann LOGIN",
                "CREATE ROLE bob LOGIN PASSWORD 'p:w\\d'",
                "CREATE ROLE cert LOGIN",
                "CREATE ROLE tls LOGIN",
                "CREATE ROLE plain LOGIN",
                "CREATE ROLE zoned LOGIN",
                "ALTER ROLE zoned SET timezone = 'America/Lima'",
                "ALTER SYSTEM SET ssl = on",
                "ALTER SYSTEM SET ssl_ca_file = 'ca.crt'");
        Files.writeString(data.resolve("pg_hba.conf"), """
                hostssl all cert all cert
                hostssl all tls all trust
                hostnossl all plain all trust
                host all cert,tls,plain all reject
                host all ann,zoned all trust
                local all ann trust
                local all all scram-sha-256
                host all all all scram-sha-256
                host replication all all scram-sha-256
                """);
        standby = primary.standby(Map.of("shared_buffers", "16MB", "timezone", "UTC", "log_timezone", "UTC"));
        NAMES.put("$P", Integer.toString(admin.port()));
        NAMES.put("$S", Integer.toString(standby.database("postgres").port()));
        NAMES.put("$N", Integer.toString(Ports.free()));
        NAMES.put("$D", sockets.toString());
        NAMES.put("$C", certificates.file("").toString());
    }

    private static void makeCertificates() throws Exception {
        certificates = new Certificates(directory.resolve("ours"));
        Files.copy(new Certificates(directory.resolve("others")).file("ca.crt"), certificates.file("wrong.crt"));
        certificates.openssl(
                "req -x509 -newkey " + EC + " -nodes -days 2 -CA ca.crt -CAkey ca.key -subj /CN=common.test"
                        + " -addext basicConstraints=CA:FALSE -addext subjectAltName=DNS:localhost,DNS:*.db.test"
                        + " -keyout server.key -out server.crt");
        certificates.issue("client", EC, "cert");
        Files.writeString(certificates.file("index"), "");
        Files.writeString(
                certificates.file("ca.cnf"),
                "[ca]\ndefault_ca=own\n[own]\ndatabase=index\ncertificate=ca.crt\nprivate_key=ca.key\ndefault_md=sha256\ndefault_crl_days=2\n");
        certificates.openssl("ca -config ca.cnf -gencrl -out none.crl");
        certificates.openssl("ca -config ca.cnf -revoke server.crt");
        certificates.openssl("ca -config ca.cnf -gencrl -out revoked.crl");
        Files.copy(
                certificates.file("revoked.crl"),
                Files.createDirectory(certificates.file("lists")).resolve("revoked.crl"));
        certificates.openssl("rehash lists");
    }

    @AfterAll
    static void stop() {
        standby.close();
        primary.close();
    }

    @ParameterizedTest(name = "{0} with {1}")
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            sslmode=require                             |                                               | primary postgres ann tls
            sslmode=require sslrootcert=$C/ca.crt       |                                               | tls
            sslmode=require sslrootcert=$C/wrong.crt    |                                               | !sslrootcert
            sslmode=require sslrootcert=$C/absent       |                                               | tls
            sslmode=require                             | PGSSLROOTCERT=$C/wrong.crt                    | !sslrootcert
            sslmode=require                             | .postgresql/root.crt<@wrong.crt               | !sslrootcert
            sslmode=require                             | .postgresql/root.crt<not a certificate        | !root.crt
            sslmode=require sslrootcert=$C/server.crt   |                                               | !no root certificate
            sslmode=prefer                              | .postgresql/root.crt<@ca.crt                  | tls
            sslmode=prefer                              | .postgresql/root.crt<@wrong.crt               | ann plain
            sslmode=prefer user=tls                     | .postgresql/root.crt<@wrong.crt               | !sslrootcert
            sslmode=prefer user=plain                   |                                               | plain plain
            sslmode=allow                               |                                               | ann plain
            sslmode=allow user=tls                      |                                               | tls tls
            sslmode=allow user=tls                      | .postgresql/root.crt<@wrong.crt               | !pg_hba.conf
            sslmode=disable user=tls                    |                                               | !pg_hba.conf
            sslmode=verify-ca                           |                                               | !root.crt
            sslmode=verify-ca host=127.0.0.1            | .postgresql/root.crt<@ca.crt                  | tls
            sslmode=verify-full                         | .postgresql/root.crt<@ca.crt                  | tls
            sslmode=verify-full host=127.0.0.1          | .postgresql/root.crt<@ca.crt                  | !127.0.0.1 could not be verified
            host=a.db.test hostaddr=127.0.0.1           | PGSSLMODE=verify-full;PGSSLROOTCERT=$C/ca.crt | tls
            host=a.b.db.test hostaddr=127.0.0.1         | PGSSLMODE=verify-full;PGSSLROOTCERT=$C/ca.crt | !a.b.db.test could not be verified
            host=common.test hostaddr=127.0.0.1         | PGSSLMODE=verify-full;PGSSLROOTCERT=$C/ca.crt | !common.test could not be verified
            host='' hostaddr=127.0.0.1                  | PGSSLMODE=verify-full;PGSSLROOTCERT=$C/ca.crt | !needs a host
            host=a.db.test sslmode=verify-full          | PGHOSTADDR=127.0.0.1;PGSSLROOTCERT=$C/ca.crt  | tls
            postgresql:///?ssl=true                     |                                               | tls
            postgresql://plain@/?ssl=true               |                                               | !pg_hba.conf
            postgresql:///?ssl=true&sslmode=disable     |                                               | ann plain
            postgresql:///?sslmode=disable&ssl=true     |                                               | tls
            user=plain                                  | PGREQUIRESSL=1                                | !pg_hba.conf
            sslmode=require sslcrl=$C/none.crl          | PGSSLROOTCERT=$C/ca.crt                       | tls
            sslmode=require sslcrl=$C/revoked.crl       | PGSSLROOTCERT=$C/ca.crt                       | !revoked
            sslmode=require sslcrldir=$C/lists          | PGSSLROOTCERT=$C/ca.crt                       | !revoked
            sslmode=verify-ca sslrootcert=$C/ca.crt     | .postgresql/root.crl<@revoked.crl             | !revoked
            sslmode=require sslcrl=$C/revoked.crl       |                                               | tls
            ssl_max_protocol_version=TLSv1.2            |                                               | TLSv1.2
            user=cert sslcert=$C/client.crt             | .postgresql/postgresql.key<@client.key        | cert tls /CN=cert
            user=cert sslkey=$C/client.key              | .postgresql/postgresql.crt<@client.crt        | cert tls /CN=cert
            user=cert sslcert=$C/client.crt sslkey=$H/open | open<@client.key                           | !chmod 600
            sslmode=require sslcert=$C/absent           |                                               | ann tls
            host=$D sslmode=verify-full                 |                                               | socket
            """)
    void tls(String url, String setUp, String expected) throws Exception {
        assertAgreement(url, setUp, expected);
    }

    @ParameterizedTest(name = "{0} with {1}")
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            service=s                     | .pg_service.conf<[r]~port=$N~[s]~port=$S~[t]~user=bob          | standby postgres ann
            postgresql://                 | .pg_service.conf<[s]~port=$S;PGSERVICE=s                       | standby
            postgresql://?service=s       | .pg_service.conf<[s]~port=$S~[t]~port=$N;PGSERVICE=t           | standby
            postgresql://:$P/template1    | .pg_service.conf<[s]~port=$S~dbname=d~user=tls;PGSERVICE=s     | primary template1 tls
            service=s port=$P options=''  | .pg_service.conf<[s]~options=-c work_mem=7MB                   | 4MB
            service=s                     | .pg_service.conf<# [s]~ [s] and more~~  port=$S  ~port=$P      | standby
            service=s                     | .pg_service.conf<[s]~user=bob~password=p:w\\d                  | bob
            service=s                     | .pg_service.conf<[s]~options=-c work_mem=7MB                   | 7MB
            service=s                     | .pg_service.conf<[r]~broken~[s]~port=$S                        | standby
            service=s                     | .pg_service.conf<[s]~port = $S                                 | !line 2: it is not KEYWORD=VALUE
            service=s                     | .pg_service.conf<[s]~#~prot=$S                                 | !line 3: its keyword is unknown
            service=s                     | .pg_service.conf<[s]~service=t~[t]~port=$S                     | !cannot name another
            service=s                     | .pg_service.conf<[S]~port=$S~[s2]~port=$S                      | !'s', which is not defined
            postgresql://                 | PGSERVICE=s                                                    | !'s', which is not defined
            service=s                     | .pg_service.conf<[s]~port=$N;f<[s]~port=$S;PGSERVICEFILE=$H/f  | standby
            service=s                     | .pg_service.conf<[s]~port=$S;f<[t];PGSERVICEFILE=$H/f          | !not defined
            service=s                     | etc/pg_service.conf<[s]~port=$S;PGSERVICEFILE=$H/absent        | !does not exist
            service=s                     | etc/pg_service.conf<[s]~port=$S;.pg_service.conf<[t]           | standby
            service=s                     | etc/pg_service.conf<[s]~port=$S;.pg_service.conf<[s]~user=tls  | primary postgres tls
            """)
    void services(String url, String setUp, String expected) throws Exception {
        assertAgreement(url, setUp, expected);
    }

    @ParameterizedTest(name = "{0} with {1}")
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            user=bob                                   |                                                              | !password
            user=bob                                   | .pgpass<localhost~#*:*:*:*:no~*:$P:postgres:bob:p\\:w\\\\d:x | bob
            user=bob                                   | .pgpass<*:*:*:*:no~*:*:*:*:p\\:w\\\\d                        | !authentication failed
            user=bob                                   | .pgpass<*:*:*:*:p\\:w\\\\d;PGPASSWORD=no                     | !authentication failed
            user=bob password=''                       | .pgpass<*:*:*:*:p\\:w\\\\d;PGPASSWORD=no                     | bob
            user=bob                                   | f<*:*:*:*:p\\:w\\\\d;PGPASSFILE=$H/f                         | bob
            user=bob                                   | open<*:*:*:*:p\\:w\\\\d;PGPASSFILE=$H/open                   | !chmod 600
            user=ann                                   | open<*:*:*:*:no;PGPASSFILE=$H/open                           | ann
            user=bob host=$D                           | .pgpass<localhost:*:*:*:no~$D:$P:*:*:p\\:w\\\\d              | bob socket
            user=bob host=$D                           | .pgpass<localhost:*:*:*:p\\:w\\\\d                           | !password
            user=bob host=a.db.test hostaddr=127.0.0.1 | .pgpass<127.0.0.1:*:*:*:no~a.db.test:*:*:*:p\\:w\\\\d        | bob
            user=bob host='' hostaddr=127.0.0.1        | .pgpass<localhost:*:*:*:no~127.0.0.1:*:*:*:p\\:w\\\\d        | bob
            user=bob host=localhost,$D port=$N,$P      | .pgpass<localhost:*:*:*:no~$D:*:*:*:p\\:w\\\\d               | bob socket
            user=bob host=localhost,$D                 | .pgpass<localhost:*:*:*:no~$D:*:*:*:p\\:w\\\\d               | !authentication failed
            """)
    void passwords(String url, String setUp, String expected) throws Exception {
        assertAgreement(url, setUp, expected);
    }

    @ParameterizedTest(name = "{0} with {1}")
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            postgresql://localhost:$N,localhost:$P  |                                       | primary
            postgresql://localhost:$N,localhost:$S  |                                       | standby
            postgresql://localhost:$S,localhost:$P  | PGTARGETSESSIONATTRS=any              | standby
            postgresql://localhost:$S,localhost:$P  | PGTARGETSESSIONATTRS=read-write       | primary
            postgresql://localhost:$S,localhost:$N  | PGTARGETSESSIONATTRS=read-write       | !accepts writes
            postgresql://localhost:$P,localhost:$S  | PGTARGETSESSIONATTRS=standby          | standby
            postgresql://localhost:$P,localhost:$S  | PGTARGETSESSIONATTRS=read-only        | standby
            postgresql://localhost:$P,localhost:$S  | PGTARGETSESSIONATTRS=prefer-standby   | standby
            postgresql://localhost:$N,localhost:$P  | PGTARGETSESSIONATTRS=prefer-standby   | primary
            port=$S target_session_attrs=primary    |                                       | !target_session_attrs=primary
            target_session_attrs=primary            | PGOPTIONS=--default-transaction-read-only=on | primary
            target_session_attrs=writable           |                                       | !unknown target_session_attrs
            hostaddr=localhost                      |                                       | !no IP address
            host=a,b hostaddr=127.0.0.1             |                                       | !1 in hostaddr
            user=ann                                |                                       | +09
            user=zoned                              |                                       | -05
            user=zoned                              | PGOPTIONS=-c TimeZone=Asia/Dubai      | +04
            options=--timezone=Asia/Dubai           | PGTZ=Asia/Kolkata                     | +05:30
            user=ann                                | PGTZ=Nowhere                          | !Nowhere
            """)
    void hostsAndSessions(String url, String setUp, String expected) throws Exception {
        assertAgreement(url, setUp, expected);
    }

    @Test
    void withNoHostItIsTheDefaultSocket() throws Exception {
        assumeTrue(hasDefaultSocket, "the server may not put its socket where psql looks");
        assertAgreement("host='' user=bob", ".pgpass<localhost:*:*:*:p\\:w\\\\d", "bob socket");
    }

    /** Here pgsoak differs on purpose: psql would take the standby, where no load can run. */
    @Test
    void byDefaultItAndItsToolsTakeTheHostThatAcceptsWrites() throws Exception {
        Database database = new Database(
                ConnectionString.parse(expand("postgresql://localhost:$S,localhost:$P"), environment(null)));

        assertThat(session(database)).startsWith("primary");
        assertThat(psql("", database.clientEnvironment()).succeeded()).startsWith("primary");
    }

    private void assertAgreement(String template, String setUp, String expected) throws Exception {
        String url = expand(template);
        Map<String, String> environment = environment(setUp);
        Shell psql = psql(url, environment);
        Database database;
        try {
            database = new Database(ConnectionString.parse(url, ClientFiles.environment(environment)));
            database.checkServer();
        } catch (SoakException e) {
            assertThat(expected).as(e.problem()).startsWith("!");
            assertThat(e.problem() + " " + e.hint()).contains(expected.substring(1));
            assertThat(psql.status()).as(psql.output()).isEqualTo(2);
            return;
        }
        String session = session(database);
        assertThat(session).contains(expected);
        assertThat(psql.succeeded()).endsWith(session);
        assertThat(psql("", database.clientEnvironment()).succeeded()).endsWith(session);
    }

    private static String session(Database database) {
        return database.jdbi("test")
                .withHandle(handle -> handle.select(SESSION).mapTo(String.class).one());
    }

    private Shell psql(String url, Map<String, String> environment) throws Exception {
        return Shell.run(home, environment, primary.program("psql").toString(), "-XAtw", "-d", url, "-c", SESSION);
    }

    /** Also writes the files. One that is called open can be read by all. */
    private Map<String, String> environment(String setUp) throws IOException {
        Map<String, String> environment = new HashMap<>();
        String all = "HOME=$H;PGSYSCONFDIR=$H/etc;PGHOST=localhost;PGPORT=$P;PGUSER=ann;PGDATABASE=postgres"
                + (setUp == null ? "" : ";" + setUp);
        for (String step : Splitter.on(';').split(expand(all))) {
            List<String> parts = Splitter.onPattern("[<=]").limit(2).splitToList(step);
            String name = parts.get(0);
            String value = parts.get(1);
            if (step.startsWith(name + "=")) {
                environment.put(name, value);
                continue;
            }
            Path file = home.resolve(name);
            Files.createDirectories(file.getParent());
            Files.writeString(
                    file,
                    value.startsWith("@")
                            ? Files.readString(certificates.file(value.substring(1)))
                            : value.replace('~', '\n') + "\n");
            Files.setPosixFilePermissions(
                    file, PosixFilePermissions.fromString(name.equals("open") ? "rw-r--r--" : "rw-------"));
        }
        return environment;
    }

    private String expand(String template) {
        String text = template.replace("$H", home.toString());
        for (Map.Entry<String, String> name : NAMES.entrySet()) {
            text = text.replace(name.getKey(), name.getValue());
        }
        return text;
    }
}
