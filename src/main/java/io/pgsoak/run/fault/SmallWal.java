package io.pgsoak.run.fault;

import java.util.Map;
import java.util.Optional;

/** So little WAL is allowed that each file of it forces a checkpoint. */
public final class SmallWal implements Fault {
    @Override
    public Optional<String> intrusion() {
        return Optional.of("changes the server's max_wal_size");
    }

    @Override
    public Injection prepare(FaultTarget stage) {
        BackgroundLoad.writeWal(stage);
        return () -> stage.set(Map.of("max_wal_size", "32MB", "min_wal_size", "32MB"));
    }
}
