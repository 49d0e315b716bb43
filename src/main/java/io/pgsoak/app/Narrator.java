package io.pgsoak.app;

import io.pgsoak.engine.Output;
import io.pgsoak.engine.Status;
import io.pgsoak.model.Event;
import io.pgsoak.model.Words;
import io.pgsoak.render.ProgressText;
import io.pgsoak.run.Observer;
import io.pgsoak.workload.Dataset;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells the user how things go: on a terminal in the status line, otherwise in a log line now and then. */
final class Narrator implements Observer, Dataset.Progress {
    private static final Logger LOG = LoggerFactory.getLogger(Narrator.class);
    private static final Duration LOAD_LINE_EVERY = Duration.ofSeconds(5);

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
                    Words.number(Math.round((double) (now - stageBeganNanos) / 1e8) / 10.0));
        } else if (!console.isTerminal() && now - lastLineNanos > LOAD_LINE_EVERY.toNanos()) {
            LOG.info("{}: {}%", stage, Math.round(done * 100));
            lastLineNanos = now;
        }
    }

    @Override
    public void advanced(Output output, Status status, boolean stored) {
        for (Event event : output.events()) {
            LOG.atLevel(
                            event.kind() == Event.Kind.ALERT_FIRED || event.kind() == Event.Kind.GAP
                                    ? org.slf4j.event.Level.WARN
                                    : org.slf4j.event.Level.INFO)
                    .log(Words.oneLine(event.text()));
        }
        long second = status.elapsed().toSeconds();
        if (second == 0) {
            return;
        }
        console.status(ProgressText.of(status));
        if (!console.isTerminal() && second >= nextLineSecond) {
            LOG.info(ProgressText.of(status));
            long every = second < 600 ? 10 : 60;
            nextLineSecond = (second / every + 1) * every;
        }
    }

    @Override
    public void loadEnded() {
        console.status("");
    }
}
