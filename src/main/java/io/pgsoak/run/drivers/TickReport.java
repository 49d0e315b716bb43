package io.pgsoak.run.drivers;

import io.pgsoak.model.Event;
import io.pgsoak.model.Tick;
import java.util.List;

/**
 * One second of one share.
 *
 * @param whole whether the share was driven for all of it
 */
public record TickReport(int share, boolean whole, Tick.Driven tick, List<Event> events, Effort effort) {
    /**
     * What that second was like for the driver.
     *
     * @param cpuSeconds of the whole process, like the cores, so they are the same in the reports of all its shares
     */
    public record Effort(
            long driver,
            int cores,
            double cpuSeconds,
            double pauseSeconds,
            double latenessSeconds,
            long onTime,
            long late) {}

    byte[] encode() {
        return MessageCodec.write(this);
    }

    public static TickReport decode(byte[] encoded) {
        return MessageCodec.read(encoded, TickReport.class);
    }
}
