package io.pgsoak.run.fault;

import io.pgsoak.os.ChildProcess;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Other programs compete for every processor. */
public final class CpuHog implements Fault {
    private static final int HOGS_PER_PROCESSOR = 4;

    /** A load that mostly waits for a slow disk would hardly miss the processors. */
    @Override
    public Map<String, String> settings() {
        return Map.of("fsync", "off");
    }

    @Override
    public Optional<String> intrusion() {
        return Optional.of("takes the processors of the server's machine");
    }

    @Override
    public Injection prepare(FaultTarget target) {
        return () -> {
            List<ChildProcess> hogs = Stream.generate(() -> target.launchApart("sh", "-c", "while :; do :; done"))
                    .limit((long) HOGS_PER_PROCESSOR * Runtime.getRuntime().availableProcessors())
                    .toList();
            return () -> hogs.forEach(ChildProcess::close);
        };
    }
}
