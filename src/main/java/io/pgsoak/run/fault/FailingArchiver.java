package io.pgsoak.run.fault;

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
    public Injection prepare(FaultTarget stage) {
        BackgroundLoad.writeWal(stage);
        return () -> stage.set(Map.of("archive_command", "exit 1"));
    }
}
