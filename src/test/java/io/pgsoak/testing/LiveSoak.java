package io.pgsoak.testing;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.util.concurrent.Uninterruptibles;
import io.pgsoak.config.Config;
import io.pgsoak.diagnosis.RunStatus;
import io.pgsoak.history.RunHistory;
import io.pgsoak.model.Alert;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Event;
import io.pgsoak.report.Summarizer;
import io.pgsoak.report.Summary;
import io.pgsoak.run.RunSelector;
import io.pgsoak.run.SoakRun;
import io.pgsoak.run.control.Controls;
import io.pgsoak.run.control.OperatorCommand;
import io.pgsoak.run.control.StopSignal;
import io.pgsoak.run.datadir.DataDir;
import io.pgsoak.store.Store;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.junit.jupiter.api.function.Executable;

/** A real soak of one warehouse inside the test's own process, which spares it the start of a JVM and of HTTP. */
public final class LiveSoak implements AutoCloseable {
    private final StopSignal stop = new StopSignal();
    private final Controls controls = new Controls();
    private final List<Event> events = new CopyOnWriteArrayList<>();
    private final Config config;
    private final SoakRun.Context context;
    private final FutureTask<Summary> run;
    private volatile RunStatus status;
    private volatile boolean stored = true;

    /** Does what a daemon would in that directory. Closing it leaves the run to be resumed. */
    public LiveSoak(Path directory, String... assignments) {
        this(directory, small(assignments));
    }

    public LiveSoak(Path directory, Config config) {
        this.config = config;
        DataDir dataDir = new DataDir(directory.toString());
        context = new SoakRun.Context(
                dataDir,
                Store.open(config.store(), dataDir.history()),
                stop,
                SoakRun.OnStop.LEAVE_TO_RESUME,
                controls,
                (stage, done) -> {},
                List.of((output, now, written) -> {
                    events.addAll(output.events());
                    status = now;
                    stored = written;
                }));
        run = new FutureTask<>(
                () -> RunSelector.due(config, context).orElseThrow().execute(() -> {}));
        new Thread(run, "soak").start();
    }

    private static Config small(String... assignments) {
        List<String> all =
                new ArrayList<>(List.of("workload.warehouses=1", "workload.clients=2", "workload.duration=forever"));
        if (!List.of(assignments).contains("workload.type=none")) {
            all.add("workload.rate=50");
        }
        all.addAll(List.of(assignments));
        return Configs.of(all.toArray(String[]::new));
    }

    public Event command(OperatorCommand command) {
        return controls.apply(summary().id(), command);
    }

    /** Waits for some more seconds of load. */
    public LiveSoak awaitSeconds(int more) throws Exception {
        await("the load begins", () -> status != null);
        Duration until = status.elapsed().plusSeconds(more);
        await(more + " more seconds are done", () -> status.elapsed().compareTo(until) >= 0);
        return this;
    }

    /** Causes something, and returns the next event of a kind. */
    public Event after(Executable cause, Event.Kind kind) throws Throwable {
        int before = events(kind).size();
        cause.execute();
        await("there is another " + kind + " event", () -> events(kind).size() > before);
        return events(kind).get(before);
    }

    public Alert awaitFiring(AlertName name) throws Exception {
        await(name + " fires", () -> firing(name).isPresent());
        return firing(name).orElseThrow();
    }

    /** Waits for an alert that passes a test. */
    public Alert awaitFiring(AlertName name, Predicate<Alert> wanted) throws Exception {
        Supplier<Optional<Alert>> found = () -> firing().stream()
                .filter(alert -> alert.name() == name && wanted.test(alert))
                .findFirst();
        List<Alert> seen = new ArrayList<>();
        try {
            await(name + " fires as it should", () -> found.get().map(seen::add).isPresent());
        } catch (AssertionError e) {
            throw new AssertionError(e.getMessage() + ", among " + firing(), e);
        }
        return seen.get(0);
    }

    public List<Alert> firing() {
        return status == null ? List.of() : status.firing();
    }

    public Optional<Alert> firing(AlertName name) {
        return firing().stream().filter(alert -> alert.name() == name).findFirst();
    }

    /** Those that this process has seen. */
    public List<Event> events(Event.Kind kind) {
        return events.stream().filter(event -> event.kind() == kind).toList();
    }

    public SoakRun.Context context() {
        return context;
    }

    public RunStatus status() {
        return status;
    }

    public boolean isStored() {
        return stored;
    }

    public <T> T read(Function<RunHistory, T> reader) {
        return context.store().read(Store.LATEST, reader).orElseThrow();
    }

    public Summary summary() {
        return read(Summarizer::summarize);
    }

    public Summary awaitEnd() throws Exception {
        return run.get(Await.LIMIT.toSeconds(), TimeUnit.SECONDS);
    }

    public Summary end() throws Exception {
        command(new OperatorCommand.End());
        return awaitEnd();
    }

    /** Whether a daemon that started now would have a run to do. */
    public boolean isDue() {
        return RunSelector.due(config, context).isPresent();
    }

    @Override
    public void close() throws ExecutionException, TimeoutException {
        stop.request();
        Uninterruptibles.getUninterruptibly(run, Await.LIMIT);
    }

    private void await(String what, Callable<Boolean> condition) throws Exception {
        Await.until(what, () -> {
            boolean over = run.isDone();
            boolean holds = condition.call();
            checkState(holds || !over, "The run ended before %s: %s", what, over && !holds ? run.get() : "");
            return holds;
        });
    }
}
