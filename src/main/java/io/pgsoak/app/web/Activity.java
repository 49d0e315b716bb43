package io.pgsoak.app.web;

import com.google.common.util.concurrent.Uninterruptibles;
import io.pgsoak.diagnosis.EngineOutput;
import io.pgsoak.diagnosis.RunStatus;
import io.pgsoak.load.Dataset;
import io.pgsoak.model.Labelled;
import io.pgsoak.model.Run;
import io.pgsoak.report.text.ProgressText;
import io.pgsoak.run.control.RunObserver;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What this pgsoak is doing, for the page and for systemd. Any thread may ask. */
public final class Activity implements RunObserver {
    /** An open page asks every second. */
    private static final Duration PAGE_SILENCE = Duration.ofMillis(2500);

    private static final Duration MAX_LINGER = Duration.ofSeconds(15);

    /** The states that a run takes pgsoak through. */
    public enum Phase implements Labelled {
        STARTING,
        LOADING,
        RUNNING,
        /** The load has ended, and the data is being checked or the report written. */
        CHECKING,
        IDLE,
        /** The command is over, and HTTP is about to stop. */
        EXITING
    }

    /**
     * One moment's state.
     *
     * @param done the share of the loading that is done
     * @param run the run that is going on, or that has just ended
     * @param report the file that holds the report of that run, once it has ended
     */
    public record Status(
            Phase phase,
            String text,
            @Nullable Double done,
            @Nullable String run,
            @Nullable String report) {}

    /** The line of a run under load is made only when it is asked for. */
    private volatile Supplier<Status> status = () -> new Status(Phase.STARTING, "Starting", null, null, null);

    private volatile @Nullable String run;
    private volatile @Nullable String report;
    private volatile long askedAtNanos = System.nanoTime() - PAGE_SILENCE.toNanos();

    public Status status() {
        return status.get();
    }

    /** The same for somebody who is watching, and whom {@link #exit} waits for. */
    Status watch() {
        askedAtNanos = System.nanoTime();
        return status();
    }

    /** Says what pgsoak does while it drives no load. */
    public void say(Phase phase, String text) {
        Status said = new Status(phase, text, null, run, report);
        status = () -> said;
    }

    /** Passes the progress of a set-up on, and shows it here too. */
    public Dataset.Progress alongWith(Dataset.Progress other) {
        return new Dataset.Progress() {
            @Override
            public void show(String stage, double done) {
                other.show(stage, done);
                status = () -> new Status(Phase.LOADING, stage + ": " + Math.round(done * 100) + "%", done, null, null);
            }

            @Override
            public void waiting(String why) {
                say(Phase.STARTING, why);
            }
        };
    }

    @Override
    public void loadBegins(Run begun) {
        run = begun.id();
        report = null;
    }

    @Override
    public void advanced(EngineOutput output, RunStatus now, boolean stored) {
        status = () -> new Status(
                Phase.RUNNING,
                ProgressText.of(now) + (stored ? "" : " | the history cannot be written"),
                null,
                run,
                null);
    }

    @Override
    public void loadEnded() {
        say(Phase.CHECKING, "The load has ended");
    }

    @Override
    public void reportWritten(String runId, Path html) {
        run = runId;
        report = html.toAbsolutePath().toString();
        say(Phase.IDLE, "Run " + runId + " has ended");
    }

    /** Returns once the pages that are open have read the end, and at once if there is none. */
    public void exit() {
        say(Phase.EXITING, "pgsoak has exited");
        long deadline = System.nanoTime() + MAX_LINGER.toNanos();
        while (System.nanoTime() - askedAtNanos < PAGE_SILENCE.toNanos() && System.nanoTime() - deadline < 0) {
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(100));
        }
    }
}
