package io.pgsoak.os;

import com.google.common.primitives.Doubles;
import io.pgsoak.model.Texts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;

/**
 * A reading of the kernel's clock since boot, which nobody can set, and which goes on between processes and during a suspend.
 * Where the kernel does not show it, each process counts as a boot on a machine of its own.
 *
 * @param machine a hash of the machine's id; empty if it has none
 */
public record Uptime(String machine, String boot, long millis) {
    private static final String PROCESS = UUID.randomUUID().toString();

    private static final String MACHINE =
            read("/etc/machine-id").map(id -> Texts.sha256("pgsoak " + id)).orElse("");

    public static Uptime now() {
        return read("/proc/sys/kernel/random/boot_id")
                .flatMap(boot -> read("/proc/uptime")
                        .map(times -> Doubles.tryParse(times.replaceFirst(" .*", "")))
                        .map(seconds -> new Uptime(MACHINE, boot, Math.round(seconds * 1000))))
                .orElseGet(() -> new Uptime("", PROCESS, System.nanoTime() / 1_000_000));
    }

    public Uptime plus(Duration time) {
        return new Uptime(machine, boot, millis + time.toMillis());
    }

    public boolean isSameBoot(Uptime other) {
        return boot.equals(other.boot);
    }

    /** The time that has certainly passed since an earlier reading. Within one boot, that is all of it. */
    public Duration since(Uptime earlier) {
        if (isSameBoot(earlier)) {
            return Duration.ofMillis(Math.max(0, millis - earlier.millis));
        }
        return !machine.isEmpty() && machine.equals(earlier.machine) ? Duration.ofMillis(millis) : Duration.ZERO;
    }

    private static Optional<String> read(String file) {
        try {
            return Optional.of(Files.readString(Path.of(file)).strip()).filter(text -> !text.isEmpty());
        } catch (IOException e) {
            return Optional.empty();
        }
    }
}
