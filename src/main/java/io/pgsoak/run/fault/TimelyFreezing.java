package io.pgsoak.run.fault;

import java.util.Map;
import java.util.Optional;

/** The healthy twin of {@link SlowFreezing}: tables are due as often, and autovacuum is left to freeze them. */
public final class TimelyFreezing implements Fault {
    private final Fault twin = new SlowFreezing();

    @Override
    public Map<String, String> settings() {
        return twin.settings();
    }

    @Override
    public Optional<String> intrusion() {
        return twin.intrusion();
    }

    @Override
    public Injection prepare(FaultTarget target) throws InterruptedException {
        twin.prepare(target);
        return Injection.NOTHING;
    }
}
