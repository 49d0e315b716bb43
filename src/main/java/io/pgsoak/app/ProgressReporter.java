package io.pgsoak.app;

import io.pgsoak.diagnosis.EngineOutput;
import io.pgsoak.diagnosis.RunStatus;
import io.pgsoak.load.Dataset;
import io.pgsoak.model.Event;
import io.pgsoak.model.Format;
import io.pgsoak.report.text.ProgressText;
import io.pgsoak.run.control.RunObserver;
import java.time.Duration;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells the user how things go: on a terminal in the status line, otherwise in a log line now and then. */
public final class ProgressReporter implements RunObserver, Dataset.Progress {
    private static final Logger LOG = LoggerFactory.getLogger(ProgressReporter.class);
    private static final Duration LOAD_LINE_EVERY = Duration.ofSeconds(5);

    /** The other events are routine, and are left to the timeline. */
    private static final Set<Event.Kind> WARNED = Set.of(
            Event.Kind.ALERT_FIRED,
            Event.Kind.ALERT_CHANGED,
            Event.Kind.GAP,
            Event.Kind.SERVER_RESTARTED,
            Event.Kind.SERVER_REVIVED,
            Event.Kind.OUTAGE,
            Event.Kind.COMMITS_UNCHECKED,
            Event.Kind.CLOCK_STEPPED);

    private static final Set<Event.Kind> TOLD = Set.of(
            Event.Kind.RUN_STARTED,
            Event.Kind.RUN_RESUMED,
            Event.Kind.STEP_BEGAN,
            Event.Kind.SHARE_TAKEN,
            Event.Kind.PAUSED,
            Event.Kind.UNPAUSED,
            Event.Kind.RATE_CHANGED,
            Event.Kind.STOP_ORDERED,
            Event.Kind.NOTE,
            Event.Kind.SCHEDULED,
            Event.Kind.ALERT_RESOLVED,
            Event.Kind.SETTING_CHANGED,
            Event.Kind.STATISTICS_RESET,
            Event.Kind.FREEZE,
            Event.Kind.HORIZON_HELD);

    private final Console console = Console.INSTANCE;
    private long stageBeganNanos;
    private long lastLineNanos;
    private long nextLineSecond;

    @Override
    public void show(String stage, double done) {
        long now = System.nanoTime();
        console.status(done < 1 ? ProgressText.bar(stage, done) : "");
        if (done == 0) {
            stageBeganNanos = now;
            lastLineNanos = now;
        } else if (done == 1) {
            LOG.info(
                    "{}: done in {} s.",
                    stage,
                    Format.number(Math.round((double) (now - stageBeganNanos) / 1e8) / 10.0));
        } else if (!console.isTerminal() && now - lastLineNanos > LOAD_LINE_EVERY.toNanos()) {
            LOG.info("{}: {}%", stage, Math.round(done * 100));
            lastLineNanos = now;
        }
    }

    @Override
    public void advanced(EngineOutput output, RunStatus status, boolean stored) {
        for (Event event : output.events()) {
            if (TOLD.contains(event.kind()) || WARNED.contains(event.kind())) {
                LOG.atLevel(WARNED.contains(event.kind()) ? org.slf4j.event.Level.WARN : org.slf4j.event.Level.INFO)
                        .log((event.kind() == Event.Kind.NOTE ? "Note: " : "") + Format.oneLine(event.text()));
            }
        }
        output.alerts().stream()
                .filter(change -> change.isNews()
                        && change.alert().isFiring()
                        && change.alert().root() == null)
                .forEach(change -> LOG.info(
                        "Advice for {}: {}",
                        change.alert().name().label(),
                        Format.oneLine(change.alert().diagnosis().advice())));
        long second = status.elapsed().toSeconds();
        if (second == 0) {
            return;
        }
        if (console.isTerminal()) {
            console.status(ProgressText.of(status));
        } else if (second >= nextLineSecond) {
            LOG.info(ProgressText.of(status));
            long every = second < 600 ? 10 : 60;
            nextLineSecond = (second / every + 1) * every;
        }
    }

    @Override
    public void loadEnded() {
        nextLineSecond = 0;
        console.status("");
    }
}
