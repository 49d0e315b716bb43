package io.pgsoak.run;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Joiner;
import com.google.common.base.Strings;
import io.pgsoak.config.Config;
import io.pgsoak.diagnosis.Engine;
import io.pgsoak.diagnosis.EngineOutput;
import io.pgsoak.history.RunHistory;
import io.pgsoak.load.Dataset;
import io.pgsoak.load.workload.CommitLedger;
import io.pgsoak.model.Consistency;
import io.pgsoak.model.DataChecked;
import io.pgsoak.model.EngineInput;
import io.pgsoak.model.Event;
import io.pgsoak.model.Run;
import io.pgsoak.model.SoakException;
import io.pgsoak.report.Summarizer;
import io.pgsoak.report.Summary;
import io.pgsoak.run.control.StopSignal;
import io.pgsoak.run.datadir.ReportFiles;
import io.pgsoak.run.schedule.UndoLog;
import io.pgsoak.store.RunWriter;
import io.pgsoak.store.Store;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The end of a run: the check of its data, its ending in the history, and its report. */
record RunFinalizer(
        Config config, SoakRun.Context context, Engine engine, BufferedRunWriter historyWriter, UndoLog undos) {
    private static final Logger LOG = LoggerFactory.getLogger(RunFinalizer.class);

    /**
     * Records the ending, unless the run is to be resumed.
     *
     * @param hurry cuts the checks short
     */
    void draw(String runId, LoadSource load, StopSignal hurry, Instant at) throws InterruptedException {
        StopSignal stop = context.stop();
        Event order = engine.controlState().stop();
        boolean finished = Duration.ZERO.equals(engine.left());
        boolean resumable = context.onStop() == SoakRun.OnStop.LEAVE_TO_RESUME;
        historyWriter.flush(stop);
        if (!finished && order == null && resumable) {
            finishUndos(at, false);
            return;
        }
        Consistency consistency = null;
        String unchecked = null;
        Dataset dataset = load.dataset().orElse(null);
        if (dataset != null) {
            LOG.info("The load has {}. Checking the data.", finished ? "ended" : "been stopped");
            AtomicReference<String> unseen =
                    new AtomicReference<>("The ledger was not held against the server at the end.");
            try {
                consistency = FinalCheck.run(
                        () -> {
                            unseen.set(compareLedger(runId, load, dataset));
                            return dataset.verifyAndNote();
                        },
                        hurry);
            } catch (SoakException e) {
                if (resumable && stop.isRequested()) {
                    historyWriter.add(engine.advance(List.copyOf(load.takeEvents(at))));
                    historyWriter.flush(stop);
                    return;
                }
                unchecked = e.problem() + " Check it with 'pgsoak verify'.";
            }
            List<EngineInput> found = new ArrayList<>(load.takeEvents(at));
            String why = requireNonNull(unseen.get());
            if (!why.isEmpty() && load.keepsLedger()) {
                found.add(Event.commitsUnchecked(at, why));
            }
            if (consistency != null) {
                found.add(new DataChecked(at, consistency));
            }
            historyWriter.add(engine.advance(found));
        }
        String remark = Joiner.on(' ')
                .skipNulls()
                .join(finished || order == null ? null : order.text(), finishUndos(at, true), unchecked);
        historyWriter.end(
                new Run.Ending(
                        finished
                                ? Run.EndReason.COMPLETED
                                : order == null ? Run.EndReason.INTERRUPTED : Run.EndReason.STOP_COMMAND,
                        at,
                        consistency,
                        unchecked != null,
                        Strings.emptyToNull(remark)),
                stop);
    }

    /** Ends an unfinished run where its history ends. */
    static void abandon(Store store, Run run, Run.EndReason reason, String why, List<Event> events) {
        Instant end = store.read(run.id(), RunHistory::end).orElseThrow();
        try (RunWriter writer = store.writer(run.id())) {
            writer.append(Stream.concat(
                            events.stream(),
                            Stream.of(Event.commitsUnchecked(end, "The run ended without a look at the server.")))
                    .map(EngineOutput::of)
                    .toList());
            writer.end(new Run.Ending(reason, end, null, reason == Run.EndReason.ERROR, why));
        }
    }

    /** Returns why a loss may have gone unseen; empty if none can have. */
    private String compareLedger(String runId, LoadSource load, Dataset dataset) throws InterruptedException {
        CommitLedger ledger = load.ledger().orElse(null);
        if (ledger == null) {
            return context.store().read(runId, this::mayDriversHaveMissedLoss).orElseThrow()
                    ? "The server was away, and not every driver has looked at it since."
                    : "";
        }
        try {
            dataset.compare(ledger);
            return "";
        } catch (SoakException e) {
            if (e.isUnreachable()) {
                throw e;
            }
            return e.problem();
        }
    }

    /** Each holds its own ledger against the server as its clients reconnect, and a share's next driver has none. */
    private boolean mayDriversHaveMissedLoss(RunHistory history) {
        Function<Event.Kind, List<Event>> events =
                kind -> history.events(Set.of(kind), Instant.EPOCH, RunHistory.FOR_EVER, Integer.MAX_VALUE);
        boolean endedInOutage = events.apply(Event.Kind.OUTAGE).stream()
                .anyMatch(outage -> outage.end().plusSeconds(2).isAfter(history.end()));
        return endedInOutage
                || (!events.apply(Event.Kind.SERVER_RESTARTED).isEmpty()
                        && (engine.controlState().isPaused()
                                || !events.apply(Event.Kind.DRIVER_LOST).isEmpty()));
    }

    /** Tries what the schedule has not undone once more, and returns what is to be said of the rest. */
    private @Nullable String finishUndos(Instant at, boolean runEnds) {
        List<String> left = new ArrayList<>();
        for (UndoLog.Attempt attempt : undos.attemptAll()) {
            if (attempt.failed()) {
                LOG.error("{} {}", attempt.text(), attempt.hint());
                left.add(attempt.text());
            }
            if (runEnds) {
                historyWriter.add(EngineOutput.of(Event.of(
                        attempt.failed() ? Event.Kind.UNDO_FAILED : Event.Kind.SCHEDULED,
                        at,
                        "line " + attempt.line(),
                        attempt.text())));
            }
        }
        return Strings.emptyToNull(String.join(" ", left));
    }

    /** The summary of a run. If the run has ended, it is also written into the data directory. */
    static Summary report(SoakRun.Context context, String id) {
        Store store = context.store();
        Summary summary = store.read(id, Summarizer::summarize).orElseThrow();
        if (summary.state() != Run.State.RUNNING) {
            context.observers().forEach(observer -> observer.runEnded(summary));
            try {
                Path html = store.read(id, history -> new ReportFiles(context.dataDir()).write(summary, history))
                        .orElseThrow();
                LOG.info("The report is in {}.", html);
                context.observers().forEach(observer -> observer.reportWritten(id, html));
            } catch (SoakException e) {
                LOG.warn("{} {}", e.problem(), e.hint());
            }
        }
        return summary;
    }
}
