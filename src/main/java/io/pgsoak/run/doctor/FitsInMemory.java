package io.pgsoak.run.doctor;

import io.pgsoak.model.Format;
import java.io.IOException;
import java.util.Optional;

/** Data that is always cached hides what bloat and checkpoints do to a database that is not. */
final class FitsInMemory implements DoctorCheck {
    @Override
    public String name() {
        return "memory";
    }

    @Override
    public CheckResult examine(CheckContext context) throws IOException {
        RunRequirements requirements = context.demand();
        if (requirements.dataBytes() == 0) {
            return CheckResult.ok("The data is not pgsoak's to size.");
        }
        double shared = context.ask("settings").number("shared_bytes");
        Optional<Double> memory = context.local().isEmpty()
                ? Optional.empty()
                : context.host()
                        .value("proc/meminfo", "MemTotal:")
                        .map(kilobytes -> 1024 * Double.parseDouble(kilobytes));
        double cache = Math.max(shared, memory.orElse(0.0));
        String data = "The data (about " + Format.bytes(requirements.dataBytes()) + ")";
        String where = (cache > shared ? "the server's memory (" : "shared_buffers (") + Format.bytes(cache) + ")";
        if (requirements.dataBytes() < cache) {
            long enough = (long) Math.ceil(2 * cache / requirements.footprint().bytesEach());
            return CheckResult.warning(
                    data + " fits in " + where + ", so hardly a read will reach the disk.",
                    "To test reads too, use " + requirements.footprint().option() + enough + " or more.");
        }
        return memory.isPresent()
                ? CheckResult.ok(data + " is larger than " + where + ".")
                : CheckResult.unknown(
                        data + " is larger than " + where + ", but the server's memory cannot be seen from here.",
                        "To test reads too, make the data larger than that memory.");
    }
}
