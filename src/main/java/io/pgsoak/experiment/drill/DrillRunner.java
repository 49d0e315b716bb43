package io.pgsoak.experiment.drill;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import io.pgsoak.postgres.Database;
import io.pgsoak.run.control.StopSignal;
import io.pgsoak.run.datadir.DataDir;
import io.pgsoak.run.fault.FaultTarget;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;

/** The drills of one command: light ones side by side, and then those that need the machine to themselves. */
public final class DrillRunner {
    private record Entry(Drill drill, long seed) {}

    private final DrillSetup setup;
    private final List<Entry> entries;
    private final int jobs;
    private final StopSignal stop;
    private final DrillProgress drillProgress;

    /** Set-up is the heaviest part of a light drill. One at a time staggers the starts, and disturbs the others least. */
    private final Semaphore settingUp = new Semaphore(1, true);

    private final AtomicInteger done = new AtomicInteger();

    public DrillRunner(
            DrillSetup setup,
            List<Drill> drills,
            List<Long> seeds,
            int jobs,
            StopSignal stop,
            DrillProgress drillProgress) {
        this.setup = setup;
        this.entries = drills.stream()
                .flatMap(drill -> seeds.stream().map(seed -> new Entry(drill, seed)))
                .toList();
        this.jobs = jobs;
        this.stop = stop;
        this.drillProgress = drillProgress;
    }

    /**
     * Runs them all, and leaves nothing but their histories.
     *
     * @throws StopSignal.Stopped if it is interrupted
     */
    public Scorecard run() throws InterruptedException {
        long began = System.nanoTime();
        ConnectionString url = setup.given().target().url();
        try (DataDir.Claim claim = new DataDir(setup.directory().toString()).claim();
                ServerProvider serverProvider =
                        url == null ? new PrivateServerProvider(setup) : new UserServerProvider(setup, url)) {
            CleanupLog.undo(setup, drillProgress::say);
            drillProgress.say("Preparing " + (url == null ? "a private server" : url.place()) + " for "
                    + (entries.size() == 1
                            ? "the drill " + entries.get(0).drill.name()
                            : Format.count(entries.size(), "drill"))
                    + ".");
            String version = stop.unlessRequested(() -> serverProvider.prepare(
                    entries.stream().map(entry -> entry.drill.drillLoad()).toList()));
            Map<Entry, DrillResult> outcomes = new HashMap<>(runAll(serverProvider, false, jobs));
            outcomes.putAll(runAll(serverProvider, true, 1));
            return Scorecard.of(
                    version,
                    Runtime.getRuntime().availableProcessors(),
                    jobs,
                    setup.window(),
                    Duration.ofNanos(System.nanoTime() - began),
                    entries.stream()
                            .map(entry -> requireNonNull(outcomes.get(entry)))
                            .toList());
        }
    }

    private Map<Entry, DrillResult> runAll(ServerProvider serverProvider, boolean flatOut, int threads)
            throws InterruptedException {
        // Seed by seed, so that the heavier drills do not meet their own kind.
        List<Entry> chosen = entries.stream()
                .filter(entry -> entry.drill.drillLoad().isFlatOut() == flatOut)
                .sorted(Comparator.comparingLong(Entry::seed))
                .toList();
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        try {
            List<Future<DrillResult>> results = pool.invokeAll(chosen.stream()
                    .<Callable<DrillResult>>map(entry -> () -> attempt(serverProvider, entry))
                    .toList());
            Map<Entry, DrillResult> outcomes = new HashMap<>();
            for (int i = 0; i < chosen.size(); i++) {
                outcomes.put(chosen.get(i), results.get(i).get());
            }
            return outcomes;
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException known ? known : new IllegalStateException(e);
        } finally {
            pool.shutdown();
        }
    }

    /** One drill that cannot be run does not cost the results of the others. */
    private DrillResult attempt(ServerProvider serverProvider, Entry entry) throws InterruptedException {
        Drill drill = entry.drill;
        String load = drill.drillLoad().label();
        DataDir history = new DataDir(setup.directory()
                .resolve(drill.name() + "-" + load + "-" + entry.seed)
                .toString());
        Score score = null;
        String error = null;
        try {
            score = score(serverProvider, entry, history);
        } catch (SoakException e) {
            if (stop.isRequested()) {
                throw new StopSignal.Stopped();
            }
            if (entries.size() == 1) {
                throw e;
            }
            error = (e.problem() + " " + e.hint()).strip();
        }
        DrillResult outcome =
                new DrillResult(drill.name(), load, entry.seed, drill.expected(), history.toString(), score, error);
        drillProgress.ended(outcome, done.incrementAndGet(), entries.size());
        return outcome;
    }

    private Score score(ServerProvider serverProvider, Entry entry, DataDir history) throws InterruptedException {
        Drill drill = entry.drill;
        try (DrillServer drillServer = oneAtATime(() -> serverProvider.open(
                        drill.drillLoad(), entry.seed, drill.fault().settings()));
                DataDir.Claim claim = history.claim()) {
            DrillRun trial = oneAtATime(() -> new DrillRun(drill, drillServer, history, stop, drillProgress));
            return trial.run(
                    oneAtATime(() -> drill.fault().prepare(drillServer.target())),
                    drill.leadIn(setup.window(), entry.seed));
        }
    }

    private <T> T oneAtATime(StopSignal.Interruptible<T> work) throws InterruptedException {
        settingUp.acquire();
        try {
            return stop.unlessRequested(work);
        } finally {
            settingUp.release();
        }
    }

    /** Gives each drill a new schema on the user's server, and drops it afterwards. */
    private static final class UserServerProvider implements ServerProvider {
        private final DrillSetup setup;
        private final Database database;

        UserServerProvider(DrillSetup setup, ConnectionString url) {
            this.setup = setup;
            this.database = new Database(url);
        }

        @Override
        public String prepare(List<DrillLoad> loads) {
            return database.checkServer().text();
        }

        @Override
        public DrillServer open(DrillLoad drillLoad, long seed, Map<String, String> settings)
                throws InterruptedException {
            checkArgument(settings.isEmpty() && drillLoad.source() == DrillLoad.Source.TPCC, "not for a user's server");
            String schema = CleanupLog.noteSchema(setup.directory(), database.place());
            Runnable removal = () -> CleanupLog.dropSchema(setup, database, schema);
            try {
                setup.load(database, schema);
                return new DrillServer(
                        setup.config(drillLoad, seed, schema),
                        new FaultTarget(database, schema, drillLoad.busiestTable(), null),
                        null,
                        removal);
            } catch (InterruptedException | RuntimeException e) {
                removal.run();
                throw e;
            }
        }

        @Override
        public void close() {}
    }
}
