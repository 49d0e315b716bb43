package io.pgsoak.sample.server;

import io.pgsoak.load.workload.CommitLedger;
import io.pgsoak.load.workload.XidLedger;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.Sampler;
import io.pgsoak.sample.SamplerConnection;
import java.time.Duration;
import java.util.List;

/** Notes each second where the server stands, for a ledger that goes by its transaction ids. */
public final class LedgerSampler implements Sampler {
    private final CommitLedger ledger;

    private LedgerSampler(CommitLedger ledger) {
        this.ledger = ledger;
    }

    /** None for another kind of ledger. */
    public static List<Sampler> of(CommitLedger ledger) {
        return ledger instanceof XidLedger && ledger.isKept() ? List.of(new LedgerSampler(ledger)) : List.of();
    }

    @Override
    public String name() {
        return "ledger";
    }

    @Override
    public Duration every(Duration interval) {
        return Duration.ofSeconds(1);
    }

    @Override
    public void read(SamplerConnection connection, Readings readings) {
        connection.use(ledger::compare);
    }
}
