package io.pgsoak.fault.wal;

import io.pgsoak.fault.Background;
import io.pgsoak.fault.Fault;
import io.pgsoak.fault.Victim;
import java.util.Map;
import java.util.Optional;

/** So little WAL is allowed that each file of it forces a checkpoint. */
public final class SmallWal implements Fault {
    @Override
    public Optional<String> intrusion() {
        return Optional.of("changes the server's max_wal_size");
    }

    @Override
    public Injection prepare(Victim stage) {
        Background.writeWal(stage);
        return () -> stage.set(Map.of("max_wal_size", "32MB", "min_wal_size", "32MB"));
    }
}
