package io.pgsoak.app.metrics;

import io.pgsoak.diagnosis.verdict.Verdict;
import io.pgsoak.model.Run;
import io.pgsoak.report.Summary;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A run's verdict as last worked out. That reads the whole history, so it is done seldom, only while somebody asks, and
 * on a thread for which neither the run nor a scrape waits.
 */
final class LatestVerdict {
    private static final Logger LOG = LoggerFactory.getLogger(LatestVerdict.class);
    private static final Duration USUAL_AGE = Duration.ofMinutes(1);
    private static final Duration MIN_AGE = Duration.ofSeconds(3);

    private final Supplier<Optional<Summary>> summary;
    private Verdict.@Nullable Answer answer;
    private long readNanos = System.nanoTime() - USUAL_AGE.toNanos();
    private boolean reading;
    private boolean outdated;
    private boolean ending;
    private boolean settled;

    LatestVerdict(Supplier<Optional<Summary>> summary) {
        this.summary = summary;
    }

    /** Empty until the first reading is done. */
    synchronized Optional<Verdict.Answer> get() {
        Duration allowed = outdated || ending ? MIN_AGE : USUAL_AGE;
        if (!settled && !reading && System.nanoTime() - readNanos >= allowed.toNanos()) {
            reading = true;
            outdated = false;
            Thread thread = new Thread(this::read, "verdict");
            thread.setDaemon(true);
            thread.start();
        }
        return Optional.ofNullable(answer);
    }

    synchronized void mayHaveChanged() {
        outdated = true;
    }

    /** The check of the data is still to come, and then the last word. */
    synchronized void loadEnded() {
        ending = true;
    }

    private void read() {
        Optional<Summary> found = Optional.empty();
        boolean over = false;
        try {
            found = summary.get();
            over = found.filter(run -> run.state() == Run.State.RUNNING).isEmpty();
        } catch (RuntimeException e) {
            LOG.debug("The verdict cannot be worked out, and stays as it was.", e);
        }
        synchronized (this) {
            found.ifPresent(run -> answer = run.verdict());
            settled = over;
            reading = false;
            readNanos = System.nanoTime();
        }
    }
}
