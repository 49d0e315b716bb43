package io.pgsoak.run;

import io.pgsoak.config.Config;
import io.pgsoak.detect.service.DataInconsistent;
import io.pgsoak.engine.Engine;
import io.pgsoak.model.Consistency;
import io.pgsoak.model.Event;
import io.pgsoak.model.Run;
import io.pgsoak.model.SoakException;
import io.pgsoak.model.alert.AlertName;
import io.pgsoak.report.Summarizer;
import io.pgsoak.report.Summary;
import io.pgsoak.run.home.ReportFiles;
import io.pgsoak.store.Store;
import io.pgsoak.workload.Dataset;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The end of a run: the check of its data, its ending in the history, and its report. */
record Finish(Config config, Soak.Context context, Engine engine, Journal journal) {
    private static final Logger LOG = LoggerFactory.getLogger(Finish.class);

    /** Records the ending, unless the run is to be resumed. */
    void draw(Optional<Dataset> dataset, Instant at) throws InterruptedException {
        Stop stop = context.stop();
        Event order = engine.regime().stop();
        boolean finished = Duration.ZERO.equals(engine.left());
        boolean resumable = context.onStop() == Soak.OnStop.LEAVE_TO_RESUME;
        journal.flush(stop);
        if (!finished && order == null && resumable) {
            return;
        }
        Run.State state = finished ? Run.State.FINISHED : Run.State.STOPPED;
        String why = finished || order == null ? null : order.text();
        if (dataset.isEmpty()) {
            journal.end(new Run.Ending(state, at, null, why), stop);
            return;
        }
        LOG.info("The load has {}. Checking the data.", finished ? "ended" : "been stopped");
        Consistency consistency;
        try {
            consistency = FinalCheck.run(dataset.get(), stop);
        } catch (SoakException e) {
            if (!(resumable && stop.isRequested())) {
                String unchecked = e.problem() + " " + Run.UNCHECKED;
                journal.end(new Run.Ending(state, at, null, why == null ? unchecked : why + " " + unchecked), stop);
            }
            return;
        }
        DataInconsistent.of(consistency, config.target().schema())
                .ifPresent(finding -> journal.add(engine.raise(AlertName.DATA_INCONSISTENT, finding, at)));
        journal.end(new Run.Ending(state, at, consistency, why), stop);
    }

    /** The summary of a run. If the run has ended, it is also written into the data directory. */
    static Summary report(Soak.Context context, String id) {
        Store store = context.store();
        Summary summary = store.read(id, Summarizer::summarize).orElseThrow();
        if (summary.state() != Run.State.RUNNING) {
            try {
                LOG.info(
                        "The report is in {}.",
                        store.read(id, archive -> new ReportFiles(context.dataDir()).write(summary, archive))
                                .orElseThrow());
            } catch (SoakException e) {
                LOG.warn("{} {}", e.problem(), e.hint());
            }
        }
        return summary;
    }
}
