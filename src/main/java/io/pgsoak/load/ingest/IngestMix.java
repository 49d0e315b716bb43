package io.pgsoak.load.ingest;

import io.pgsoak.load.workload.CommitLedger;
import io.pgsoak.load.workload.Mix;
import io.pgsoak.load.workload.Terminal;
import io.pgsoak.load.workload.XidLedger;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;

/** The writers of a run, and its one enforcer of the retention period. */
final class IngestMix implements Mix {
    private static final String COPY = "copy";

    private final IngestConfig config;
    private final String schema;
    private final Partitions partitions;
    private final XidLedger ledger;
    private final AtomicLong written = new AtomicLong();
    private final AtomicLong expired = new AtomicLong();

    private final boolean keepsRetention;

    IngestMix(IngestConfig config, String schema, boolean keepsRetention, XidLedger ledger) {
        this.ledger = ledger;
        this.keepsRetention = keepsRetention;
        this.config = config;
        this.schema = schema;
        this.partitions = new Partitions(config, schema);
    }

    @Override
    public List<String> types() {
        return List.of(COPY);
    }

    @Override
    public Terminal terminal(int client, SplittableRandom random) {
        return new CopyTerminal(config, schema + "." + Ingest.TABLE, partitions, random, written, ledger);
    }

    @Override
    public List<Terminal> upkeep() {
        return keepsRetention ? List.of(new RetentionTerminal(config, schema, partitions, expired, ledger)) : List.of();
    }

    @Override
    public Map<String, Long> takeRowsWritten() {
        return Map.of(COPY, written.getAndSet(0));
    }

    @Override
    public Map<String, Long> takeUpkeepRows() {
        return Map.of(Ingest.TABLE, expired.getAndSet(0));
    }

    @Override
    public CommitLedger ledger() {
        return ledger;
    }
}
