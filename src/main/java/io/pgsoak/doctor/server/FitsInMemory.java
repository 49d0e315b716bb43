package io.pgsoak.doctor.server;

import io.pgsoak.doctor.Check;
import io.pgsoak.doctor.Demand;
import io.pgsoak.doctor.Opinion;
import io.pgsoak.doctor.Patient;
import io.pgsoak.model.Words;
import java.io.IOException;
import java.util.Optional;

/** Data that is always cached hides what bloat and checkpoints do to a database that is not. */
public final class FitsInMemory implements Check {
    @Override
    public String name() {
        return "memory";
    }

    @Override
    public Opinion examine(Patient patient) throws IOException {
        Demand demand = patient.demand();
        if (demand.dataBytes() == 0) {
            return Opinion.ok("The data is not pgsoak's to size.");
        }
        double shared = patient.ask("settings").number("shared_bytes");
        Optional<Double> memory = patient.local().isEmpty()
                ? Optional.empty()
                : patient.host()
                        .value("proc/meminfo", "MemTotal:")
                        .map(kilobytes -> 1024 * Double.parseDouble(kilobytes));
        double cache = Math.max(shared, memory.orElse(0.0));
        String data = "The data (about " + Words.bytes(demand.dataBytes()) + ")";
        String where = (cache > shared ? "the server's memory (" : "shared_buffers (") + Words.bytes(cache) + ")";
        if (demand.dataBytes() < cache) {
            long enough = (long) Math.ceil(2 * cache / demand.bulk().bytesEach());
            return Opinion.warning(
                    data + " fits in " + where + ", so hardly a read will reach the disk.",
                    "To test reads too, use " + demand.bulk().option() + enough + " or more.");
        }
        return memory.isPresent()
                ? Opinion.ok(data + " is larger than " + where + ".")
                : Opinion.unknown(
                        data + " is larger than " + where + ", but the server's memory cannot be seen from here.",
                        "To test reads too, make the data larger than that memory.");
    }
}
