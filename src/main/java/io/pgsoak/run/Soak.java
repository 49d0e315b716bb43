package io.pgsoak.run;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pgsoak.config.Config;
import io.pgsoak.detect.service.DataInconsistent;
import io.pgsoak.engine.Engine;
import io.pgsoak.engine.Output;
import io.pgsoak.history.Archive;
import io.pgsoak.model.Consistency;
import io.pgsoak.model.Event;
import io.pgsoak.model.Run;
import io.pgsoak.model.SoakException;
import io.pgsoak.model.Words;
import io.pgsoak.render.Json;
import io.pgsoak.report.Summarizer;
import io.pgsoak.report.Summary;
import io.pgsoak.sample.space.Inventory;
import io.pgsoak.store.RunWriter;
import io.pgsoak.store.Store;
import io.pgsoak.workload.Dataset;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run from start to end: the target, the data, the load, and the check of the data afterwards. */
public final class Soak {
    private static final Logger LOG = LoggerFactory.getLogger(Soak.class);
    private static final DateTimeFormatter ID =
            DateTimeFormatter.ofPattern("uuuuMMdd-HHmmss", Locale.ROOT).withZone(ZoneOffset.UTC);

    /** What a request to stop does to the run. */
    public enum OnStop {
        END,
        LEAVE_TO_RESUME
    }

    /** What a soak works with. The data directory must be claimed. */
    public record Context(
            DataDir dataDir,
            Store store,
            Stop stop,
            OnStop onStop,
            Dataset.Progress progress,
            List<Observer> observers) {}

    private final Config config;
    private final Context context;
    private final Store store;

    private final @Nullable Run resumed;

    private Soak(Config config, Context context, @Nullable Run resumed) {
        this.config = config;
        this.context = context;
        this.store = context.store();

        this.resumed = resumed;
    }

    public static Soak fresh(Config config, Context context) {
        return new Soak(config, context, null);
    }

    /** What a daemon is to do: go on with the unfinished run, or start the configured one unless that has been done. */
    public static Optional<Soak> due(Config config, Context context) {
        for (Run run : context.store().runsEverMade()) {
            JsonNode stored = Json.read(run.setup().configuration());
            if (run.state() == Run.State.RUNNING && config.hasTargetOf(stored)) {
                if (!config.asksFor(stored)) {
                    LOG.info("Run {} is unfinished, and goes on with the load that it began with.", run.id());
                }
                return Optional.of(new Soak(config.resuming(stored), context, run));
            }
            if (run.state() == Run.State.FINISHED && config.asksFor(stored)) {
                LOG.info("Run {} has already done what is configured. To repeat it, use 'pgsoak run'.", run.id());
                return Optional.empty();
            }
        }
        return Optional.of(fresh(config, context));
    }

    /**
     * Does the run, and returns its summary.
     *
     * @param whenReached called once the target answers; if it throws, no run is recorded
     * @throws Stop.Stopped if it is stopped before load begins
     */
    public Summary execute(Runnable whenReached) throws InterruptedException {
        Stop stop = context.stop();
        try (Target target = stop.unlessRequested(() -> Target.open(config, context.dataDir(), true))) {
            whenReached.run();
            try (Load load = stop.unlessRequested(
                    () -> target.explaining(() -> Load.prepare(config, target.database(), context.progress())))) {
                return report(execute(target, load));
            }
        }
    }

    private String execute(Target target, Load load) throws InterruptedException {
        Stop stop = context.stop();
        Instant recordedUntil = store.read(Store.LATEST, Archive::end).orElse(Instant.EPOCH);
        Timeline timeline = new Timeline(recordedUntil);
        try (Drive drive = new Drive(config, target.database(), load, grownSoFar(), timeline, context.observers())) {
            ObjectNode manifest = load.complete(stop.unlessRequested(drive::readManifest));
            Instant start = stop.unlessRequested(drive::prepare);
            Run run = resumed != null ? resumed : create(start, target.setup(config, load.describe(), manifest));
            try (Journal journal = new Journal(store.writer(run.id()))) {
                Engine engine =
                        store.read(run.id(), past -> new Engine(config, past)).orElseThrow();
                if (resumed != null) {
                    journal.add(Output.of(Event.gap(recordedUntil, start, "daemon_down")));
                }
                drive(drive, opening(run, start, engine), engine, journal, timeline);
                conclude(engine, journal, load.dataset(), timeline);
            }
            return run.id();
        }
    }

    private Inventory.Split grownSoFar() {
        return Optional.ofNullable(resumed)
                .flatMap(run -> store.read(run.id(), Summarizer::summarize))
                .map(Summary::space)
                .map(space -> new Inventory.Split(
                        requireNonNullElse(space.liveGrowthBytes(), 0L),
                        requireNonNullElse(space.bloatGrowthBytes(), 0L)))
                .orElse(Inventory.Split.NONE);
    }

    private Run create(Instant start, Run.Setup setup) {
        for (Run earlier : store.runs(Integer.MAX_VALUE)) {
            if (earlier.state() == Run.State.RUNNING) {
                try (RunWriter writer = store.writer(earlier.id())) {
                    writer.end(new Run.Ending(
                            Run.State.STOPPED,
                            store.read(earlier.id(), Archive::end).orElseThrow(),
                            null,
                            "pgsoak was ended during this run, and then began another."));
                }
            }
        }
        Run run = new Run(ID.format(start), start, setup, null);
        store.create(run);
        return run;
    }

    private Event opening(Run run, Instant start, Engine engine) {
        Duration left = engine.left();
        String plan = run.setup().workload()
                + (left == null ? ", until it is stopped." : ", for " + Words.duration(left) + ".");
        return resumed == null
                ? Event.of(Event.Kind.RUN_STARTED, start, run.id(), "Run " + run.id() + " begins: " + plan)
                : Event.of(Event.Kind.RUN_RESUMED, start, run.id(), "Run " + run.id() + " resumes: " + plan);
    }

    private void drive(Drive drive, Event opening, Engine engine, Journal journal, Timeline timeline)
            throws InterruptedException {
        try (drive) {
            if (!Duration.ZERO.equals(engine.left())) {
                drive.run(opening, engine, journal, context.stop());
            }
        } catch (RuntimeException e) {
            if (context.onStop() == OnStop.END) {
                journal.end(new Run.Ending(
                        Run.State.FAILED,
                        timeline.now(),
                        null,
                        "pgsoak itself failed: " + e.getClass().getName() + "."));
            }
            throw e;
        }
    }

    private void conclude(Engine engine, Journal journal, Optional<Dataset> dataset, Timeline timeline)
            throws InterruptedException {
        Stop stop = context.stop();
        boolean resumable = context.onStop() == OnStop.LEAVE_TO_RESUME;
        Run.State state = Duration.ZERO.equals(engine.left()) ? Run.State.FINISHED : Run.State.STOPPED;
        journal.flush();
        if (state == Run.State.STOPPED && resumable) {
            return;
        }
        Instant at = timeline.now().truncatedTo(ChronoUnit.SECONDS);
        if (dataset.isEmpty()) {
            journal.end(new Run.Ending(state, at, null, null));
            return;
        }
        LOG.info("The load has {}. Checking the data.", state == Run.State.FINISHED ? "ended" : "been stopped");
        try {
            Consistency consistency = FinalCheck.run(dataset.get(), stop);
            DataInconsistent.of(consistency, config.target().schema(), at)
                    .ifPresent(change -> journal.add(Output.of(change)));
            journal.end(new Run.Ending(state, at, consistency, null));
        } catch (SoakException e) {
            if (!(resumable && stop.isRequested())) {
                journal.end(new Run.Ending(state, at, null, e.problem() + " Check it with 'pgsoak verify'."));
            }
        }
    }

    private Summary report(String id) {
        Summary summary = store.read(id, Summarizer::summarize).orElseThrow();
        if (summary.state() != Run.State.RUNNING) {
            try {
                LOG.info(
                        "The report is in {}.",
                        context.dataDir()
                                .writeReport(
                                        summary,
                                        store.read(id, Summarizer::manifest).orElseThrow()));
            } catch (IOException e) {
                LOG.warn("Cannot write the report into {}: {}.", context.dataDir(), DataDir.reason(e));
            }
        }
        return summary;
    }
}
