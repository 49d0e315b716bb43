package io.pgsoak.run;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pgsoak.config.Config;
import io.pgsoak.config.LoadConfig;
import io.pgsoak.doctor.Checkup;
import io.pgsoak.doctor.Doctor;
import io.pgsoak.doctor.Host;
import io.pgsoak.engine.Engine;
import io.pgsoak.engine.Output;
import io.pgsoak.history.Archive;
import io.pgsoak.model.Event;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Regime;
import io.pgsoak.model.Run;
import io.pgsoak.model.SoakException;
import io.pgsoak.report.Summary;
import io.pgsoak.run.control.Command;
import io.pgsoak.run.control.Controls;
import io.pgsoak.run.home.DataDir;
import io.pgsoak.run.schedule.Undos;
import io.pgsoak.run.tick.RunClock;
import io.pgsoak.sample.space.Inventory;
import io.pgsoak.store.Store;
import io.pgsoak.workload.Dataset;
import io.pgsoak.workload.Workloads;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run from start to end: the target, the data, the load, and the check of the data afterwards. */
public final class Soak {
    private static final Logger LOG = LoggerFactory.getLogger(Soak.class);
    private static final DateTimeFormatter ID =
            DateTimeFormatter.ofPattern("uuuuMMdd-HHmmss", Locale.ROOT).withZone(ZoneOffset.UTC);

    /** How often the set-up of a new run is begun again after the network has failed. */
    private static final int MAX_RETRIES = 3;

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

    private final List<Undos.Attempt> leftovers = new ArrayList<>();
    private Set<String> warnings = new HashSet<>();
    private boolean examined;
    private boolean reached;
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
        OperatorStop early = new OperatorStop(
                context,
                resumed == null ? null : resumed.id(),
                Run.ORDERED_TO_STOP + " by an operator, while it was being set up.");
        try {
            return resumed == null ? begin(whenReached, early) : resume(resumed, whenReached, early);
        } finally {
            context.controls().stopWith(null);
            context.controls().close();
        }
    }

    private Summary begin(Runnable whenReached, OperatorStop early) throws InterruptedException {
        for (int retry = 0; ; retry++) {
            try {
                return attempt(whenReached, early);
            } catch (SoakException e) {
                if (begun || !reached || !e.isUnreachable() || retry == MAX_RETRIES) {
                    throw e;
                }
                LOG.warn("{} Trying again.", e.problem());
            }
        }
    }

    private Summary resume(Run run, Runnable whenReached, OperatorStop early) throws InterruptedException {
        whenReached.run();
        Vigil vigil = new Vigil(context, run);
        try {
            while (true) {
                try {
                    return attempt(() -> {}, early);
                } catch (SoakException e) {
                    if (begun || e.kind() != SoakException.Kind.NOT_NOW) {
                        throw e;
                    }
                    vigil.after(e, early.stop());
                    waitingSince = vigil.since();
                }
            }
        } catch (Stop.Stopped e) {
            if (!early.isOrdered()) {
                throw e;
            }
            Event order = stopOrder(Instant.now());
            Finish.abandon(
                    store,
                    run,
                    Run.State.STOPPED,
                    order.text() + (waitingSince == null ? " It had not resumed yet" : " Its target was not there")
                            + ", so its data was not checked.",
                    List.of(order));
            return Finish.report(context, run.id());
        }
    }

    private Summary attempt(Runnable whenReached, OperatorStop early) throws InterruptedException {
        Stop stop = early.stop();
        try (Target target = stop.unlessRequested(() -> Target.open(config, context.dataDir(), true))) {
            reached = true;
            Undos undos = new Undos(context.dataDir().undos(), target.database(), config.target());
            undoLeftovers(undos);
            if (!examined) {
                Checkup checkup = stop.unlessRequested(
                        () -> Doctor.examine(config, Workloads.of(config), target.database(), Host.here()));
                examined = true;
                Doctor.admit(checkup, resumed != null, warnings);
            }
            whenReached.run();
            Optional<Load> prepared = stop.unlessRequested(
                    () -> target.explaining(() -> Load.prepare(config, target.database(), resumed, context)));
            if (prepared.isEmpty()) {
                Run run = requireNonNull(resumed);
                Finish.abandon(store, run, Run.State.FAILED, "Its data was gone when it was to be resumed.", List.of());
                return Finish.report(context, run.id());
            }
            try (Load load = prepared.get()) {
                return Finish.report(context, execute(target, load, undos, early));
            }
        }
    }

    /** Takes back what a schedule had in force when pgsoak died. A new run would be measured under it, and does not begin. */
    private void undoLeftovers(Undos undos) {
        undos.warnOfOtherTargets();
        for (Undos.Attempt attempt : undos.attemptAll()) {
            SoakException failure = attempt.failure();
            if (failure != null && failure.kind() == SoakException.Kind.NOT_NOW) {
                throw SoakException.notNow(attempt.text(), attempt.hint());
            }
            if (failure != null && resumed == null) {
                throw SoakException.unable(attempt.text(), attempt.hint());
            }
            LOG.warn(attempt.text());
            leftovers.add(attempt);
        }
    }

    private String execute(Target target, Load load, Undos undos, OperatorStop early) throws InterruptedException {
        Stop stop = early.stop();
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
        try (Drive drive = new Drive(config, target.database(), load, undos, grownSoFar(), timeline, context)) {
            ObjectNode manifest = load.complete(stop.unlessRequested(drive::readManifest));
            Instant start = stop.unlessRequested(drive::prepare);
            begun = true;
            target.keep(
                    text -> drive.accept(Event.of(Event.Kind.SERVER_REVIVED, timeline.now(), "private server", text)));
            Run run = resumed != null ? resumed : create(start, target.setup(config, load.describe(), manifest));
            context.controls().open(run.id(), true);
            OperatorStop late = new OperatorStop(context, run.id(), FinalCheck.ANSWER_TO_STOP);
            try (Journal journal = new Journal(store.writer(run.id()), timeline::now)) {
                if (resumed != null) {
                    store.read(run.id(), past -> drive.takeUp(past, engine.regime(), waitingSince, start))
                            .orElseThrow()
                            .forEach(drive::accept);
                    leftovers.forEach(undo -> drive.tell(undo.line(), undo.text(), undo.failed()));
                }
                if (early.isOrdered()) {
                    drive.accept(stopOrder(start));
                }
                drive(drive, run, start, engine, journal);
                new Finish(config, context, engine, journal, undos)
                        .draw(run.id(), load, late.stop(), timeline.now().truncatedTo(ChronoUnit.SECONDS));
            }
            return run.id();
        }
    }

    private static Event stopOrder(Instant at) {
        return new Command.End().toEvent(Regime.initial(null), at.truncatedTo(ChronoUnit.MILLIS));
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
                Finish.abandon(
                        store,
                        earlier,
                        Run.State.STOPPED,
                        "pgsoak was ended during this run, and then began another.",
                        List.of());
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
                drive.run(opening(run, start, engine), engine, journal);
            }
        } catch (RuntimeException e) {
            if (context.onStop() == OnStop.END) {
                String remark = "pgsoak itself failed: " + e.getClass().getName() + ".";
                journal.add(Output.of(Event.commitsUnchecked(drive.now(), remark)));
                journal.end(new Run.Ending(Run.State.FAILED, drive.now(), null, remark), context.stop());
            }
            throw e;
        }
    }
}
