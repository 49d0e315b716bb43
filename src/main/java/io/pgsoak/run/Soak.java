package io.pgsoak.run;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pgsoak.config.Config;
import io.pgsoak.config.LoadConfig;
import io.pgsoak.doctor.Doctor;
import io.pgsoak.doctor.Host;
import io.pgsoak.engine.Engine;
import io.pgsoak.history.Archive;
import io.pgsoak.model.Event;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Regime;
import io.pgsoak.model.Run;
import io.pgsoak.model.SoakException;
import io.pgsoak.report.Summary;
import io.pgsoak.run.control.Controls;
import io.pgsoak.run.home.DataDir;
import io.pgsoak.run.schedule.Scheduler;
import io.pgsoak.run.tick.RunClock;
import io.pgsoak.sample.space.Inventory;
import io.pgsoak.store.RunWriter;
import io.pgsoak.store.Store;
import io.pgsoak.workload.Dataset;
import io.pgsoak.workload.Workloads;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** One run from start to end: the target, the data, the load, and the check of the data afterwards. */
public final class Soak {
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
            Controls controls,
            Dataset.Progress progress,
            List<Observer> observers) {}

    private final Config config;
    private final Context context;
    private final Store store;
    private final @Nullable Run resumed;

    /** When a resumed run first found that its target was not there. */
    private @Nullable Instant waitingSince;

    private Set<String> warnings = new HashSet<>();
    private boolean examined;
    private boolean begun;

    private Soak(Config config, Context context, @Nullable Run resumed) {
        this.config = config;
        this.context = context;
        this.store = context.store();
        this.resumed = resumed;
    }

    public static Soak fresh(Config config, Context context) {
        return new Soak(config, context, null);
    }

    /** Takes the configuration that the run is to go on with. */
    static Soak resuming(Run run, Config config, Context context) {
        return new Soak(config, context, run);
    }

    /** For a drill, whose server is set up to be unfit. */
    public Soak withoutDoctor() {
        examined = true;
        return this;
    }

    /** For one of a series, which share the doctor's warnings so that each is given once. */
    public Soak sharing(Set<String> warnings) {
        this.warnings = warnings;
        return this;
    }

    /**
     * Does the run, and returns its summary. One that is resumed waits for a target that is down.
     *
     * @param whenReached called once the target answers and is fit for the run; if it throws, no run is recorded
     * @throws Stop.Stopped if it is stopped before load begins
     */
    public Summary execute(Runnable whenReached) throws InterruptedException {
        if (resumed == null) {
            return attempt(whenReached);
        }
        whenReached.run();
        Vigil vigil = new Vigil(context, resumed);
        try {
            while (true) {
                try {
                    return attempt(() -> {});
                } catch (SoakException e) {
                    if (begun || e.kind() != SoakException.Kind.NOT_NOW) {
                        throw e;
                    }
                    Optional<Event> stop = vigil.after(e);
                    if (stop.isPresent()) {
                        abandon(
                                resumed,
                                Run.State.STOPPED,
                                stop.get().text() + " Its target was not there, so its data was not checked.");
                        return Finish.report(context, resumed.id());
                    }
                    waitingSince = vigil.since();
                }
            }
        } finally {
            context.controls().close();
        }
    }

    private Summary attempt(Runnable whenReached) throws InterruptedException {
        Stop stop = context.stop();
        try (Target target = stop.unlessRequested(() -> Target.open(config, context.dataDir(), true))) {
            if (!examined) {
                examined = true;
                Doctor.admit(
                        stop.unlessRequested(
                                () -> Doctor.examine(config, Workloads.of(config), target.database(), Host.here())),
                        resumed != null,
                        warnings);
            }
            whenReached.run();
            try (Load load = stop.unlessRequested(
                    () -> target.explaining(() -> Load.prepare(config, target.database(), resumed, context)))) {
                return Finish.report(context, execute(target, load));
            }
        }
    }

    private String execute(Target target, Load load) throws InterruptedException {
        Stop stop = context.stop();
        if (resumed != null && !load.hasDataOf(resumed)) {
            abandon(resumed, Run.State.FAILED, "Its data was gone when it was to be resumed.");
            return resumed.id();
        }
        Instant recordedUntil = resumed == null
                ? Instant.EPOCH
                : store.read(resumed.id(), Archive::end).orElseThrow();
        RunClock timeline = new RunClock(InstantSource.system(), recordedUntil);
        Engine engine = resumed == null
                ? new Engine(config)
                : store.read(resumed.id(), past -> new Engine(config, past)).orElseThrow();
        if (resumed != null) {
            load.restoreLedger(store, resumed);
        }
        try (Drive drive = new Drive(config, target.database(), load, grownSoFar(), timeline, context)) {
            ObjectNode manifest = load.complete(stop.unlessRequested(drive::readManifest));
            Instant start = stop.unlessRequested(drive::prepare);
            begun = true;
            target.keep(
                    text -> drive.accept(Event.of(Event.Kind.SERVER_REVIVED, timeline.now(), "private server", text)));
            Run run = resumed != null ? resumed : create(start, target.setup(config, load.describe(), manifest));
            try (Journal journal = new Journal(store.writer(run.id()), timeline::now)) {
                if (resumed != null) {
                    store.read(run.id(), past -> drive.takeUp(past, engine.regime(), waitingSince, start))
                            .orElseThrow()
                            .forEach(drive::accept);
                }
                drive(drive, run, start, engine, journal);
                new Finish(config, context, engine, journal)
                        .draw(load.dataset(), timeline.now().truncatedTo(ChronoUnit.SECONDS));
            }
            return run.id();
        }
    }

    private Optional<Inventory.Earlier> grownSoFar() {
        return Optional.ofNullable(resumed)
                .flatMap(run -> store.read(run.id(), Archive::totals))
                .map(totals -> {
                    Map<String, Long> unexplained = new HashMap<>();
                    totals.latest(Metric.RELATION_UNEXPLAINED_BYTES)
                            .forEach((key, bytes) -> unexplained.put(key.subject(), Math.round(bytes)));
                    return new Inventory.Earlier(
                            new Inventory.Split(
                                    requireNonNullElse(totals.last(Metric.LIVE_GROWTH_BYTES.of()), 0L),
                                    requireNonNullElse(totals.last(Metric.BLOAT_GROWTH_BYTES.of()), 0L)),
                            unexplained);
                });
    }

    private Run create(Instant start, Run.Setup setup) {
        for (Run earlier : store.runs(Integer.MAX_VALUE)) {
            if (earlier.state() == Run.State.RUNNING) {
                abandon(earlier, Run.State.STOPPED, "pgsoak was ended during this run, and then began another.");
            }
        }
        // A clock that was set back comes by the same second twice.
        Instant named = start;
        while (store.isTaken(ID.format(named))) {
            named = named.plusSeconds(1);
        }
        Run run = new Run(ID.format(named), start, setup, null);
        store.create(run);
        return run;
    }

    /** Ends an unfinished run where its history ends. */
    private void abandon(Run run, Run.State state, String why) {
        try (RunWriter writer = store.writer(run.id())) {
            writer.end(new Run.Ending(state, store.read(run.id(), Archive::end).orElseThrow(), null, why));
        }
        store.read(run.id(), Scheduler::leftInForce)
                .orElseThrow()
                .forEach(action -> LoggerFactory.getLogger(Soak.class)
                        .warn(
                                "Run {} will not be resumed, so pgsoak does not undo this. Check what it left: {}",
                                run.id(),
                                action));
    }

    private Event opening(Run run, Instant start, Engine engine) {
        Duration left = engine.left();
        Regime regime = engine.regime();
        String plan = run.setup().workload()
                + (Objects.equals(regime.rate(), config.load().rate())
                        ? ""
                        : ", since changed to " + LoadConfig.describe(regime.rate()))
                + ", " + LoadConfig.describeEnd(left, engine.transactionsLeft()) + "."
                + (regime.isPaused() ? " It is still paused." : "");
        return resumed == null
                ? Event.of(Event.Kind.RUN_STARTED, start, run.id(), "Run " + run.id() + " begins: " + plan)
                : Event.of(Event.Kind.RUN_RESUMED, start, run.id(), "Run " + run.id() + " resumes: " + plan);
    }

    private void drive(Drive drive, Run run, Instant start, Engine engine, Journal journal)
            throws InterruptedException {
        try (drive) {
            if (!Duration.ZERO.equals(engine.left()) && engine.regime().stop() == null) {
                context.observers().forEach(observer -> observer.loadBegins(run));
                drive.run(run.id(), opening(run, start, engine), engine, journal);
            }
        } catch (RuntimeException e) {
            if (context.onStop() == OnStop.END) {
                String remark = "pgsoak itself failed: " + e.getClass().getName() + ".";
                journal.end(new Run.Ending(Run.State.FAILED, drive.now(), null, remark), context.stop());
            }
            throw e;
        }
    }
}
