package io.pgsoak.history;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Rolls each source's frames up into minutes and hours. A minute or an hour is closed by the first frame after it, so a
 * closed one never changes, and the open ones can always be rebuilt from the finer frames.
 */
public final class Rollup {
    private record Slot(String source, Resolution resolution) {}

    private record Open(Instant start, FrameSum sum) {}

    private final Map<Slot, Open> open = new HashMap<>();

    /** Takes a frame of any resolution, and returns the coarser frames that it closes. */
    public List<Frame> add(Frame frame) {
        if (frame.resolution() == Resolution.HOUR) {
            return List.of();
        }
        Resolution coarser = frame.resolution() == Resolution.RAW ? Resolution.MINUTE : Resolution.HOUR;
        Slot slot = new Slot(frame.source(), coarser);
        Instant start = Resolution.floor(frame.start(), coarser.length());
        List<Frame> closed = new ArrayList<>();
        Open current = open.get(slot);
        if (current != null && start.isAfter(current.start)) {
            Frame full = current.sum.toFrame(frame.source(), coarser, current.start);
            closed.add(full);
            closed.addAll(add(full));
            current = null;
        }
        if (current == null) {
            current = new Open(start, new FrameSum());
            open.put(slot, current);
        }
        current.sum.add(frame);
        return closed;
    }
}
