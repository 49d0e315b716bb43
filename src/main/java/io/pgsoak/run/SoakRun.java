package io.pgsoak.run;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pgsoak.config.Config;
import io.pgsoak.config.LoadConfig;
import io.pgsoak.diagnosis.Engine;
import io.pgsoak.diagnosis.EngineOutput;
import io.pgsoak.history.RunHistory;
import io.pgsoak.load.Dataset;
import io.pgsoak.load.Workloads;
import io.pgsoak.model.Event;
import io.pgsoak.model.LoadControlState;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Run;
import io.pgsoak.model.SoakException;
import io.pgsoak.report.Summary;
import io.pgsoak.run.control.Controls;
import io.pgsoak.run.control.OperatorCommand;
import io.pgsoak.run.control.RunObserver;
import io.pgsoak.run.control.StopSignal;
import io.pgsoak.run.datadir.DataDir;
import io.pgsoak.run.doctor.Doctor;
import io.pgsoak.run.doctor.DoctorReport;
import io.pgsoak.run.doctor.Host;
import io.pgsoak.run.schedule.UndoLog;
import io.pgsoak.sample.space.RelationRegistry;
import io.pgsoak.store.Store;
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
public final class SoakRun {
    private static final Logger LOG = LoggerFactory.getLogger(SoakRun.class);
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
            StopSignal stop,
            OnStop onStop,
            Controls controls,
            Dataset.Progress progress,
            List<RunObserver> observers) {}

    private final Config config;
    private final Context context;
    private final Store store;
    private final @Nullable Run resumed;

    /** When a resumed run first found that its target was not there. */
    private @Nullable Instant waitingSince;

    private final List<UndoLog.Attempt> leftovers = new ArrayList<>();
    private Set<String> warnings = new HashSet<>();
    private boolean examined;
    private boolean reached;
    private boolean begun;

    private SoakRun(Config config, Context context, @Nullable Run resumed) {
        this.config = config;
        this.context = context;
        this.store = context.store();
        this.resumed = resumed;
    }

    public static SoakRun fresh(Config config, Context context) {
        return new SoakRun(config, context, null);
    }

    /** Takes the configuration that the run is to go on with. */
    static SoakRun resuming(Run run, Config config, Context context) {
        return new SoakRun(config, context, run);
    }

    /** For a drill, whose server is set up to be unfit. */
    public SoakRun withoutDoctor() {
        examined = true;
        return this;
    }

    /** For one of a series, which share the doctor's warnings so that each is given once. */
    public SoakRun sharing(Set<String> warnings) {
        this.warnings = warnings;
        return this;
    }

    /**
     * Does the run, and returns its summary. One that is resumed waits for a target that is down.
     *
     * @param whenReached called once the target answers and is fit for the run; if it throws, no run is recorded
     * @throws StopSignal.Stopped if it is stopped before load begins
     */
    public Summary execute(Runnable whenReached) throws InterruptedException {
        OperatorStop early = new OperatorStop(
                context,
                resumed == null ? null : resumed.id(),
                "The run was stopped by an operator, while it was being set up.");
        try {
            return resumed == null ? begin(whenReached, early) : resume(resumed, whenReached, early);
        } finally {
            context.controls().stopWith(null);
            context.controls().close();
        }
    }

    private Summary begin(Runnable whenReached, OperatorStop early) throws InterruptedException {
        // What cannot be aged is refused before anything is started or loaded.
        Workloads.agePlan(config);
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
        TargetWait targetWait = new TargetWait(context, run);
        try {
            while (true) {
                try {
                    return attempt(() -> {}, early);
                } catch (SoakException e) {
                    if (begun || e.kind() != SoakException.Kind.NOT_NOW) {
                        throw e;
                    }
                    targetWait.after(e, early.stop());
                    waitingSince = targetWait.since();
                }
            }
        } catch (StopSignal.Stopped e) {
            if (!early.isRequestedByOperator()) {
                throw e;
            }
            Event order = stopEvent(Instant.now());
            RunFinalizer.abandon(
                    store,
                    run,
                    Run.EndReason.STOP_COMMAND,
                    order.text() + (waitingSince == null ? " It had not resumed yet" : " Its target was not there")
                            + ", so its data was not checked.",
                    List.of(order));
            return RunFinalizer.report(context, run.id());
        }
    }

    private Summary attempt(Runnable whenReached, OperatorStop early) throws InterruptedException {
        StopSignal stop = early.stop();
        try (Target target = stop.unlessRequested(() -> Target.open(config, context.dataDir(), true))) {
            reached = true;
            UndoLog undos = new UndoLog(context.dataDir().undos(), target.database(), config.target());
            undoLeftovers(undos);
            if (!examined) {
                DoctorReport doctorReport = stop.unlessRequested(
                        () -> Doctor.examine(config, Workloads.of(config), target.database(), Host.here()));
                examined = true;
                Doctor.admit(doctorReport, resumed != null, warnings);
            }
            whenReached.run();
            Optional<LoadSource> prepared = stop.unlessRequested(
                    () -> target.explaining(() -> LoadSource.prepare(config, target, resumed, context)));
            if (prepared.isEmpty()) {
                Run run = requireNonNull(resumed);
                RunFinalizer.abandon(
                        store, run, Run.EndReason.ERROR, "Its data was gone when it was to be resumed.", List.of());
                return RunFinalizer.report(context, run.id());
            }
            try (LoadSource load = prepared.get()) {
                target.trackStatements();
                return RunFinalizer.report(context, execute(target, load, undos, early));
            }
        }
    }

    /** Takes back what a schedule had in force when pgsoak died. A new run would be measured under it, and does not begin. */
    private void undoLeftovers(UndoLog undos) {
        undos.warnOfOtherTargets();
        for (UndoLog.Attempt attempt : undos.attemptAll()) {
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

    private String execute(Target target, LoadSource load, UndoLog undos, OperatorStop early)
            throws InterruptedException {
        StopSignal stop = early.stop();
        Instant recordedUntil = resumed == null
                ? Instant.EPOCH
                : store.read(resumed.id(), RunHistory::end).orElseThrow();
        RunClock timeline = new RunClock(InstantSource.system(), recordedUntil);
        Engine engine = resumed == null
                ? new Engine(config)
                : store.read(resumed.id(), past -> new Engine(config, past)).orElseThrow();
        if (resumed != null) {
            load.restoreLedger(store, resumed);
        }
        try (RunLoop loop = new RunLoop(config, target.database(), load, undos, grownSoFar(), timeline, context)) {
            ObjectNode manifest = load.complete(stop.unlessRequested(loop::readManifest));
            Instant start = stop.unlessRequested(loop::prepare);
            begun = true;
            target.keep(
                    text -> loop.accept(Event.of(Event.Kind.SERVER_REVIVED, timeline.now(), "private server", text)));
            Run run = resumed != null ? resumed : create(start, target.setup(config, load.describe(), manifest));
            context.controls().open(run.id(), true);
            OperatorStop late = new OperatorStop(context, run.id(), FinalCheck.ANSWER_TO_STOP);
            try (BufferedRunWriter historyWriter = new BufferedRunWriter(store.writer(run.id()), timeline::now)) {
                if (resumed != null) {
                    store.read(run.id(), past -> loop.resume(past, engine.controlState(), waitingSince, start))
                            .orElseThrow()
                            .forEach(loop::accept);
                    leftovers.forEach(undo -> loop.tell(undo.line(), undo.text(), undo.failed()));
                }
                if (early.isRequestedByOperator()) {
                    loop.accept(stopEvent(start));
                }
                drive(loop, run, start, engine, historyWriter);
                new RunFinalizer(config, context, engine, historyWriter, undos)
                        .draw(run.id(), load, late.stop(), timeline.now().truncatedTo(ChronoUnit.SECONDS));
            }
            return run.id();
        }
    }

    private static Event stopEvent(Instant at) {
        return new OperatorCommand.End().toEvent(LoadControlState.initial(null), at.truncatedTo(ChronoUnit.MILLIS));
    }

    private Optional<RelationRegistry.Earlier> grownSoFar() {
        return Optional.ofNullable(resumed)
                .flatMap(run -> store.read(run.id(), RunHistory::totals))
                .map(totals -> {
                    Map<String, Long> unexplained = new HashMap<>();
                    totals.latest(Metric.RELATION_UNEXPLAINED_BYTES)
                            .forEach((key, bytes) -> unexplained.put(key.subject(), Math.round(bytes)));
                    return new RelationRegistry.Earlier(
                            new RelationRegistry.Split(
                                    requireNonNullElse(totals.last(Metric.LIVE_GROWTH_BYTES.of()), 0L),
                                    requireNonNullElse(totals.last(Metric.BLOAT_GROWTH_BYTES.of()), 0L)),
                            unexplained);
                });
    }

    private Run create(Instant start, Run.Setup setup) {
        for (Run earlier : store.runs(Integer.MAX_VALUE)) {
            if (earlier.state() == Run.State.RUNNING) {
                RunFinalizer.abandon(
                        store,
                        earlier,
                        Run.EndReason.INTERRUPTED,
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
        LoadControlState controlState = engine.controlState();
        String plan = run.setup().workload()
                + (Objects.equals(controlState.rate(), config.load().rate())
                        ? ""
                        : ", since changed to " + LoadConfig.describe(controlState.rate()))
                + ", " + LoadConfig.describeEnd(left, engine.transactionsLeft()) + "."
                + (controlState.isPaused() ? " It is still paused." : "");
        return resumed == null
                ? Event.of(Event.Kind.RUN_STARTED, start, run.id(), "Run " + run.id() + " begins: " + plan)
                : Event.of(Event.Kind.RUN_RESUMED, start, run.id(), "Run " + run.id() + " resumes: " + plan);
    }

    private void drive(RunLoop loop, Run run, Instant start, Engine engine, BufferedRunWriter historyWriter)
            throws InterruptedException {
        try (loop) {
            if (!Duration.ZERO.equals(engine.left()) && engine.controlState().stop() == null) {
                context.observers().forEach(observer -> observer.loadBegins(run));
                loop.run(opening(run, start, engine), engine, historyWriter);
            }
        } catch (RuntimeException e) {
            if (context.onStop() == OnStop.END) {
                String remark = "pgsoak itself failed: " + e.getClass().getName() + ".";
                historyWriter.add(EngineOutput.of(Event.commitsUnchecked(loop.now(), remark)));
                historyWriter.end(new Run.Ending(Run.EndReason.ERROR, loop.now(), null, true, remark), context.stop());
            }
            throw e;
        }
    }
}
