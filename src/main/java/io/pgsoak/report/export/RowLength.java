package io.pgsoak.report.export;

import io.pgsoak.config.Durations;
import io.pgsoak.history.Frame;
import io.pgsoak.history.FrameSum;
import io.pgsoak.history.Resolution;
import io.pgsoak.history.RunHistory;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SoakException;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The time that a row of a series stands for. Where the history is coarser by now, a row stands for what is left.
 *
 * @param seconds null for each frame as it is stored
 */
public record RowLength(@Nullable Long seconds) {
    public static final RowLength FINEST = new RowLength(null);

    private static final long MAX_SECONDS = Duration.ofDays(7).toSeconds();

    /** Takes only lengths that minutes and hours fit evenly, since any other would take one frame here and two there. */
    public static RowLength parse(String text) {
        return Durations.parse(text)
                .filter(step -> step.toMillisPart() == 0)
                .map(Duration::toSeconds)
                .filter(seconds -> seconds >= 1 && seconds <= MAX_SECONDS)
                .filter(seconds ->
                        60 % seconds == 0 || (seconds % 60 == 0 && 3600 % seconds == 0) || seconds % 3600 == 0)
                .map(RowLength::new)
                .orElseThrow(() -> SoakException.badInput(
                        "--step cannot be " + Format.quote(text) + ".",
                        "It must be seconds that divide a minute, minutes that divide an hour, or hours up to 7d:"
                                + " 10s, 5m, 6h."));
    }

    /** Passes on each source's frames in turn, oldest first, each with its length in seconds. */
    void scan(RunHistory history, ObjLongConsumer<Frame> consumer) {
        if (seconds == null) {
            history.scan(
                    Resolution.RAW,
                    EnumSet.allOf(Metric.class),
                    frame -> consumer.accept(frame, frame.resolution().length().toSeconds()));
            return;
        }
        Merger merger = new Merger(seconds, consumer);
        history.scan(Resolution.forStep(Duration.ofSeconds(seconds)), EnumSet.allOf(Metric.class), merger::add);
        merger.flush();
    }

    private static final class Merger {
        private record Slot(String source, Instant start, long seconds) {}

        private final long stepSeconds;
        private final ObjLongConsumer<Frame> consumer;
        private @Nullable Slot open;
        private FrameSum sum = new FrameSum();

        Merger(long stepSeconds, ObjLongConsumer<Frame> consumer) {
            this.stepSeconds = stepSeconds;
            this.consumer = consumer;
        }

        void add(Frame frame) {
            long length = Math.max(stepSeconds, frame.resolution().length().toSeconds());
            Slot slot = new Slot(frame.source(), Resolution.floor(frame.start(), Duration.ofSeconds(length)), length);
            if (!slot.equals(open)) {
                flush();
                open = slot;
            }
            sum.add(frame);
        }

        void flush() {
            if (open != null) {
                consumer.accept(sum.toFrame(open.source, Resolution.RAW, open.start), open.seconds);
                sum = new FrameSum();
            }
        }
    }
}
