package io.pgsoak.os;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pgsoak.model.Format;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.newsclub.net.unix.AFUNIXDatagramChannel;
import org.newsclub.net.unix.AFUNIXSocketAddress;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The service manager, as sd_notify(3) reaches it. Outside a unit of {@code Type=notify} this does nothing. */
public final class Systemd {
    private static final Logger LOG = LoggerFactory.getLogger(Systemd.class);

    private final @Nullable String socket;
    private final String watchdogMicros;
    private boolean warned;

    public Systemd(Map<String, String> environment) {
        socket = environment.get("NOTIFY_SOCKET");
        watchdogMicros = environment.getOrDefault("WATCHDOG_USEC", "");
    }

    public boolean isPresent() {
        return socket != null;
    }

    /** How long the watchdog waits to be fed, if there is one. */
    public Optional<Duration> watchdog() {
        return watchdogMicros.matches("[1-9][0-9]{0,14}")
                ? Optional.of(Duration.of(Long.parseLong(watchdogMicros), ChronoUnit.MICROS))
                : Optional.empty();
    }

    public void ready() {
        send("READY=1");
    }

    public void feedWatchdog() {
        send("WATCHDOG=1");
    }

    /** Sets the line that {@code systemctl status} shows. */
    public void status(String line) {
        // A line break would begin another command.
        send("STATUS=" + Format.oneLine(line));
    }

    public void stopping() {
        send("STOPPING=1");
    }

    private synchronized void send(String message) {
        if (socket == null) {
            return;
        }
        try (AFUNIXDatagramChannel channel = AFUNIXDatagramChannel.open()) {
            channel.connect(
                    socket.startsWith("@")
                            ? AFUNIXSocketAddress.inAbstractNamespace(socket.substring(1))
                            : AFUNIXSocketAddress.of(new File(socket)));
            channel.write(ByteBuffer.wrap(message.getBytes(UTF_8)));
            warned = false;
        } catch (IOException e) {
            if (!warned) {
                LOG.warn("Cannot reach systemd at {}: {}.", Format.oneLine(socket), e.getMessage());
            }
            warned = true;
        }
    }
}
