package io.pgsoak.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.app.web.Activity;
import io.pgsoak.diagnosis.EngineOutput;
import io.pgsoak.diagnosis.RunStatus;
import io.pgsoak.model.Event;
import io.pgsoak.os.Systemd;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.newsclub.net.unix.AFUNIXDatagramChannel;
import org.newsclub.net.unix.AFUNIXSocketAddress;

/** What arrives at systemd's socket. */
class SystemdReporterTest {
    private static final String FED = "WATCHDOG=1";

    @TempDir
    Path directory;

    private static List<String> afterBeat(SystemdReporter heartbeat, AFUNIXDatagramChannel manager) throws IOException {
        heartbeat.heartbeat();
        List<String> messages = new ArrayList<>();
        for (ByteBuffer buffer = ByteBuffer.allocate(1000); ; buffer.clear()) {
            manager.receive(buffer);
            if (buffer.position() == 0) {
                return messages;
            }
            messages.add(UTF_8.decode(buffer.flip()).toString());
        }
    }

    @Test
    void underLoadTheWatchdogIsFedOnlyIfTheEngineHasAdvanced() throws IOException {
        Activity activity = new Activity();
        Path socket = directory.resolve("notify");
        RunStatus status = new RunStatus(
                Duration.ZERO,
                null,
                List.of(),
                OptionalDouble.empty(),
                OptionalDouble.empty(),
                0,
                List.of(),
                false,
                null);
        try (AFUNIXDatagramChannel manager = AFUNIXDatagramChannel.open();
                SystemdReporter heartbeat =
                        new SystemdReporter(new Systemd(Map.of("NOTIFY_SOCKET", socket.toString())), activity)) {
            manager.bind(AFUNIXSocketAddress.of(socket)).configureBlocking(false);
            activity.alongWith((stage, done) -> {}).show("Loading", 0.5);
            assertThat(afterBeat(heartbeat, manager)).containsExactly(FED, "STATUS=Loading: 50%");
            assertThat(afterBeat(heartbeat, manager)).containsExactly(FED);

            heartbeat.advanced(EngineOutput.of(Event.gap(Instant.EPOCH, Instant.EPOCH, "test")), status, false);
            activity.advanced(EngineOutput.of(Event.gap(Instant.EPOCH, Instant.EPOCH, "test")), status, false);
            assertThat(afterBeat(heartbeat, manager))
                    .contains(FED)
                    .anyMatch(line -> line.endsWith("cannot be written"));
            heartbeat.advanced(EngineOutput.of(Event.gap(Instant.EPOCH, Instant.EPOCH, "test")), status, false);
            assertThat(afterBeat(heartbeat, manager)).as("no tick has come").isEmpty();

            heartbeat.loadEnded();
            activity.say(Activity.Phase.IDLE, "Two\nlines");
            assertThat(afterBeat(heartbeat, manager)).hasSize(2).contains(FED).noneMatch(line -> line.contains("\n"));
        }
    }
}
