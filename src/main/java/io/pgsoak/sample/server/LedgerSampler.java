package io.pgsoak.sample.server;

import io.pgsoak.load.workload.CommitLedger;
import io.pgsoak.load.workload.XidLedger;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.Sampler;
import io.pgsoak.sample.SamplerConnection;
import java.util.List;

/** Notes each second where the server stands, for a ledger that goes by its transaction ids. */
public final class LedgerSampler extends Sampler {
    private final CommitLedger ledger;

    private LedgerSampler(CommitLedger ledger) {
        super("ledger", EVERY_SECOND);
        this.ledger = ledger;
    }

    /** None for another kind of ledger. */
    public static List<Sampler> of(CommitLedger ledger) {
        return ledger instanceof XidLedger && ledger.isKept() ? List.of(new LedgerSampler(ledger)) : List.of();
    }

    @Override
    public void read(SamplerConnection connection, Readings readings) {
        connection.use(ledger::compare);
    }
}
