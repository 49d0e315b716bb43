package io.pgsoak.load.insert;

import io.pgsoak.load.workload.CommitLedger;
import io.pgsoak.load.workload.Mix;
import io.pgsoak.load.workload.Stage;
import io.pgsoak.load.workload.Terminal;
import io.pgsoak.load.workload.XidLedger;
import io.pgsoak.model.Format;
import io.pgsoak.model.LoadStep;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** The steps of a run, and who works in them: the clients, a paced writer beside each, and a deleter for each table. */
final class InsertMix implements Mix {
    private final InsertConfig config;
    private final List<PurchaseTable> tables;
    private final String sequence;
    private final int clients;
    private final InsertProgress progress;
    private final XidLedger ledger = new XidLedger(true);

    InsertMix(InsertConfig config, List<PurchaseTable> tables, String sequence, int clients) {
        this.config = config;
        this.tables = tables;
        this.sequence = sequence;
        this.clients = clients;
        this.progress = new InsertProgress(config, tables);
    }

    @Override
    public List<String> types() {
        return InsertOperation.ALL.stream().map(InsertOperation::label).toList();
    }

    @Override
    public List<Stage> stages() {
        List<Stage> stages = new ArrayList<>(List.of(
                new Stage("load", "inserts in key order, with no secondary index", config.longestStep(), null),
                new Stage("index", "three secondary indexes are built on each table", null, null),
                new Stage("insert", "inserts with the indexes in place", config.longestStep(), null)));
        for (long rate : config.rates()) {
            stages.add(new Stage(
                    "query_" + rate,
                    "range queries beside " + Format.count(rate, "insert") + " a second for each client",
                    config.longestStep(),
                    new LoadStep.Pace(
                            InsertOperation.PACED_INSERT.label(), (double) rate * clients, config.batchRows())));
        }
        return stages;
    }

    @Override
    public void enter(int stage) {
        progress.enter(stage);
    }

    @Override
    public boolean isThrough() {
        return progress.isThrough();
    }

    @Override
    public Terminal terminal(int client, SplittableRandom random) {
        return terminal(client, false, random);
    }

    @Override
    public List<Terminal> background(SplittableRandom random) {
        return IntStream.range(0, config.rates().isEmpty() ? 0 : clients)
                .mapToObj(client -> terminal(client, true, random.split()))
                .toList();
    }

    @Override
    public List<Terminal> upkeep() {
        return IntStream.range(0, config.deletes() ? tables.size() : 0)
                .<Terminal>mapToObj(place -> new DeleteTerminal(tables.get(place), place, progress, ledger))
                .toList();
    }

    @Override
    public Map<String, Long> takeRowsWritten() {
        return progress.takeInserted();
    }

    @Override
    public Map<String, Long> takeUpkeepRows() {
        Map<String, Long> rows = new HashMap<>();
        for (int place = 0; place < tables.size(); place++) {
            rows.put(tables.get(place).name(), progress.takeDeleted(place));
        }
        return rows;
    }

    @Override
    public CommitLedger ledger() {
        return ledger;
    }

    private Terminal terminal(int client, boolean paced, SplittableRandom random) {
        return new ClientTerminal(
                tables,
                client,
                clients,
                paced,
                new PurchaseBatch(config.batchRows(), sequence),
                progress,
                ledger,
                random);
    }
}
