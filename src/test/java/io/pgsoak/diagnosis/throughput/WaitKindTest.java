package io.pgsoak.diagnosis.throughput;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Range;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the table of waits to each version's own list. */
class WaitKindTest {
    /** The versions that have the events which not all have. */
    private static final Map<String, Range<Integer>> ONLY_IN = Map.of(
            "LWLock:BufferIO", Range.atMost(13),
            "IO:BufFileTruncate", Range.atLeast(14),
            "IPC:BufferIO", Range.atLeast(14),
            "Timeout:VacuumTruncate", Range.atLeast(15),
            "Timeout:SpinDelay", Range.atLeast(16),
            "IO:AioIoCompletion", Range.atLeast(18),
            "IO:AioIoUringExecution", Range.atLeast(18),
            "IO:AioIoUringSubmit", Range.atLeast(18));

    @ParameterizedTest
    @MethodSource("io.pgsoak.testing.TestServer#versions")
    void eachNameIsTheServersAndNothingElseIsIdle(String version) throws Exception {
        try (TestServer server = new TestServer(TestServer.binDirOf(version), Map.of())) {
            TestDatabase database = server.database("postgres");
            int major = database.database().checkServer().major();
            // Before pg_wait_events, the list is in the program alone.
            String program = new String(Files.readAllBytes(server.program("postgres")), ISO_8859_1);
            List<String> own = major < 17
                    ? List.of()
                    : database.jdbi()
                            .withHandle(handle -> handle.createQuery("SELECT type || ':' || name FROM pg_wait_events")
                                    .mapTo(String.class)
                                    .list());
            Predicate<String> exists = event -> major < 17
                    ? program.contains(event.replaceFirst(".*:", "") + "\0")
                    : own.stream().anyMatch(event::equalsIgnoreCase);
            assertThat(Stream.of(WaitKind.values())
                            .flatMap(kind -> kind.events().stream())
                            .filter(event -> event.matches("\\w+:\\w+")
                                    && ONLY_IN.getOrDefault(event, Range.all()).contains(major)))
                    .allMatch(exists);
            assertThat(own.stream().filter(event -> WaitKind.of(event) == WaitKind.IDLE))
                    .allMatch(event -> event.matches("(Client|Activity):.*|Timeout:(PgSleep|Vacuum.*)"));
            assertThat(own.stream()
                            .filter(event -> event.matches("(?i)LWLock:(Subtrans|MultiXact(Member|Offset)|Notify).*")))
                    .noneMatch(event -> WaitKind.of(event) == WaitKind.LWLOCK);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "LWLock:WALInsert, LWLOCK",
        "IO:WalSync, WAL",
        "IO:SlruRead, SLRU_FILE",
        "IO:BuffileRead, TEMPORARY_FILE",
        "Extension:Extension, OTHER",
        "Future:Wait, OTHER",
        "(others), OTHER"
    })
    void isOfItsKind(String event, WaitKind kind) {
        assertThat(WaitKind.of(event)).isEqualTo(kind);
    }
}
