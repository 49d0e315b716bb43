package io.pgsoak.sample.activity;

import io.pgsoak.load.Ledger;
import io.pgsoak.load.XidLedger;
import io.pgsoak.sample.Probe;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.Sampler;
import java.time.Duration;
import java.util.List;

/** Notes each second where the server stands, for a ledger that goes by its transaction ids. */
public final class LedgerSampler implements Sampler {
    private final Ledger ledger;

    private LedgerSampler(Ledger ledger) {
        this.ledger = ledger;
    }

    /** None for another kind of ledger. */
    public static List<Sampler> of(Ledger ledger) {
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
    public void read(Probe probe, Readings readings) {
        probe.use(ledger::compare);
    }
}
