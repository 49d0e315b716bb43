package io.pgsoak.fault.wal;

import io.pgsoak.fault.Background;
import io.pgsoak.fault.Fault;
import io.pgsoak.fault.Victim;
import java.util.Map;
import java.util.Optional;

/** The command that archives WAL begins to fail. */
public final class FailingArchiver implements Fault {
    @Override
    public Map<String, String> settings() {
        return Map.of("archive_mode", "on", "archive_command", "exit 0");
    }

    @Override
    public Optional<String> intrusion() {
        return Optional.of("changes the server's archive_command");
    }

    @Override
    public Injection prepare(Victim stage) {
        Background.writeWal(stage);
        return () -> stage.set(Map.of("archive_command", "exit 1"));
    }
}
