package io.pgsoak.experiment.drill;

import io.pgsoak.diagnosis.EngineOutput;
import io.pgsoak.diagnosis.RunStatus;
import io.pgsoak.model.AlertChange;
import io.pgsoak.model.SoakException;
import io.pgsoak.os.Threads;
import io.pgsoak.report.Summary;
import io.pgsoak.run.SoakRun;
import io.pgsoak.run.control.Controls;
import io.pgsoak.run.control.StopSignal;
import io.pgsoak.run.datadir.DataDir;
import io.pgsoak.run.fault.Fault;
import io.pgsoak.store.Store;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.FutureTask;
import java.util.function.Predicate;

/** One drill, once: a soak on a thread of its own, and beside it the fault and the referee. The soak knows of neither. */
final class DrillRun {
    private static final Duration POLL = Duration.ofMillis(100);

    private record Heard(Duration at, AlertChange change) {}

    private final Drill drill;
    private final DrillServer drillServer;
    private final StopSignal interruption;
    private final DrillProgress drillProgress;
    private final DrillScorer scorer;
    private final Queue<Heard> heard = new ConcurrentLinkedQueue<>();
    private final StopSignal end = new StopSignal();
    private final FutureTask<Summary> soak;
    private volatile boolean begun;
    private volatile long beganNanoTime;

    /** The history's directory must be claimed. */
    DrillRun(
            Drill drill,
            DrillServer drillServer,
            DataDir history,
            StopSignal interruption,
            DrillProgress drillProgress) {
        this.drill = drill;
        this.drillServer = drillServer;
        this.interruption = interruption;
        this.drillProgress = drillProgress;
        scorer = new DrillScorer(drill.expected(), drillServer.config().alerts().window());
        SoakRun.Context context = new SoakRun.Context(
                history,
                Store.open(history.history()),
                end,
                SoakRun.OnStop.END,
                new Controls(),
                (stage, done) -> {},
                List.of((output, status, stored) -> hear(output, status)));
        soak = new FutureTask<>(() ->
                SoakRun.fresh(drillServer.config(), context).withoutDoctor().execute(() -> {}));
    }

    /**
     * Runs it until the score is known. The fault is lifted however that ends.
     *
     * @throws StopSignal.Stopped if it is interrupted
     */
    Score run(Fault.Injection injection, Duration leadIn) throws InterruptedException {
        Thread thread = new Thread(soak, "soak");
        thread.start();
        try {
            followUntil(now -> begun);
            drillProgress.step(
                    Duration.ZERO, "The load begins: " + drill.drillLoad().describe() + ". All is well.");
            followUntil(now -> now.compareTo(leadIn) >= 0);
            cause(injection);
            followUntil(scorer::isOver);
            return scorer.score();
        } finally {
            end.request();
            thread.join();
        }
    }

    private void cause(Fault.Injection injection) throws InterruptedException {
        boolean control = drill.expected() == null;
        Duration injectedAt = now();
        Fault.Undo undo = injection.inject();
        try {
            scorer.injected(injectedAt, naptime());
            if (!injection.equals(Fault.Injection.NOTHING)) {
                drillProgress.step(injectedAt, (control ? "No fault: " : "Fault injected: ") + drill.explanation());
            }
            followUntil(scorer::mayLift);
        } finally {
            undo.undo();
        }
        scorer.lifted(now(), naptime());
        if (!control) {
            drillProgress.step(now(), "Fault lifted.");
        }
    }

    /** Asked only where it counts, since a frozen server would not answer. */
    private Duration naptime() {
        Expectation expected = drill.expected();
        return expected == null || !expected.waitsForNaptime()
                ? Duration.ZERO
                : Duration.ofSeconds(drillServer
                        .target()
                        .number("SELECT setting::int FROM pg_settings WHERE name = 'autovacuum_naptime'"));
    }

    private void followUntil(Predicate<Duration> enough) throws InterruptedException {
        while (true) {
            if (interruption.isRequested()) {
                throw new StopSignal.Stopped();
            }
            requireSoaking();
            drillServer.requireRunning();
            for (Heard next = heard.poll(); next != null; next = heard.poll()) {
                scorer.heard(next.at, next.change);
                drillProgress.alert(next.at, next.change);
            }
            if (enough.test(now())) {
                return;
            }
            Thread.sleep(POLL.toMillis());
        }
    }

    private void requireSoaking() throws InterruptedException {
        if (soak.isDone()) {
            Threads.result(soak);
            throw SoakException.unable(
                    "The soak ended before the drill did.", "The machine may be overloaded. Try fewer --jobs.");
        }
    }

    private void hear(EngineOutput output, RunStatus status) {
        if (!begun && !status.elapsed().isZero()) {
            beganNanoTime = System.nanoTime() - status.elapsed().toNanos();
            begun = true;
        }
        Duration at = begun ? now() : Duration.ZERO;
        output.alerts().forEach(change -> heard.add(new Heard(at, change)));
    }

    private Duration now() {
        return Duration.ofNanos(System.nanoTime() - beganNanoTime);
    }
}
