package io.pgsoak.drill;

import io.pgsoak.drill.score.Expectation;
import io.pgsoak.drill.score.Referee;
import io.pgsoak.drill.score.Score;
import io.pgsoak.drill.site.Venue;
import io.pgsoak.engine.Output;
import io.pgsoak.engine.Status;
import io.pgsoak.fault.Fault;
import io.pgsoak.model.SoakException;
import io.pgsoak.model.alert.AlertChange;
import io.pgsoak.report.Summary;
import io.pgsoak.run.Soak;
import io.pgsoak.run.Stop;
import io.pgsoak.run.control.Controls;
import io.pgsoak.run.home.DataDir;
import io.pgsoak.store.Store;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Predicate;

/** One drill, once: a soak on a thread of its own, and beside it the fault and the referee. The soak knows of neither. */
final class Trial {
    private static final Duration POLL = Duration.ofMillis(100);

    private record Heard(Duration at, AlertChange change) {}

    private final Drill drill;
    private final Venue venue;
    private final Stop interruption;
    private final Commentary commentary;
    private final Referee referee;
    private final Queue<Heard> heard = new ConcurrentLinkedQueue<>();
    private final Stop end = new Stop();
    private final FutureTask<Summary> soak;
    private volatile boolean begun;
    private volatile long beganNanoTime;

    /** The history's directory must be claimed. */
    Trial(Drill drill, Venue venue, DataDir history, Stop interruption, Commentary commentary) {
        this.drill = drill;
        this.venue = venue;
        this.interruption = interruption;
        this.commentary = commentary;
        referee = new Referee(drill.expected(), venue.config().alerts().window());
        Soak.Context context = new Soak.Context(
                history,
                Store.open(history.history()),
                end,
                Soak.OnStop.END,
                new Controls(),
                (stage, done) -> {},
                List.of((output, status, stored) -> hear(output, status)));
        soak = new FutureTask<>(
                () -> Soak.fresh(venue.config(), context).withoutDoctor().execute(() -> {}));
    }

    /**
     * Runs it until the score is known. The fault is lifted however that ends.
     *
     * @throws Stop.Stopped if it is interrupted
     */
    Score run(Fault.Injection injection, Duration leadIn) throws InterruptedException {
        Thread thread = new Thread(soak, "soak");
        thread.start();
        try {
            followUntil(now -> begun);
            commentary.step(Duration.ZERO, "The load begins: " + drill.traffic().describe() + ". All is well.");
            followUntil(now -> now.compareTo(leadIn) >= 0);
            cause(injection);
            followUntil(referee::isOver);
            return referee.score();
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
            referee.injected(injectedAt, nap());
            if (!injection.equals(Fault.Injection.NOTHING)) {
                commentary.step(injectedAt, (control ? "No fault: " : "Fault injected: ") + drill.explanation());
            }
            followUntil(referee::mayLift);
        } finally {
            undo.undo();
        }
        referee.lifted(now(), nap());
        if (!control) {
            commentary.step(now(), "Fault lifted.");
        }
    }

    /** Asked only where it counts, since a frozen server would not answer. */
    private Duration nap() {
        Expectation expected = drill.expected();
        return expected == null || !expected.waitsForNaps()
                ? Duration.ZERO
                : Duration.ofSeconds(
                        venue.stage().number("SELECT setting::int FROM pg_settings WHERE name = 'autovacuum_naptime'"));
    }

    private void followUntil(Predicate<Duration> enough) throws InterruptedException {
        while (true) {
            if (interruption.isRequested()) {
                throw new Stop.Stopped();
            }
            requireSoaking();
            venue.requireRunning();
            for (Heard next = heard.poll(); next != null; next = heard.poll()) {
                referee.heard(next.at, next.change);
                commentary.alert(next.at, next.change);
            }
            if (enough.test(now())) {
                return;
            }
            Thread.sleep(POLL.toMillis());
        }
    }

    private void requireSoaking() throws InterruptedException {
        if (soak.isDone()) {
            try {
                soak.get();
            } catch (ExecutionException e) {
                throw e.getCause() instanceof SoakException known ? known : new IllegalStateException(e);
            }
            throw SoakException.unable(
                    "The soak ended before the drill did.", "The machine may be overloaded. Try fewer --jobs.");
        }
    }

    private void hear(Output output, Status status) {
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
