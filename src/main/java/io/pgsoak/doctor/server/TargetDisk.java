package io.pgsoak.doctor.server;

import io.pgsoak.config.Config;
import io.pgsoak.config.LoadConfig;
import io.pgsoak.doctor.Check;
import io.pgsoak.doctor.Demand;
import io.pgsoak.doctor.Opinion;
import io.pgsoak.doctor.Patient;
import io.pgsoak.model.Words;
import io.pgsoak.sample.host.ServerDisks;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;

/** The server's free space, against the data, its working room, the WAL and the growth of the run. */
public final class TargetDisk implements Check {
    /** Dead rows and half-empty pages, as a share of the data, once a healthy run has levelled off. */
    private static final double WORKING_ROOM = 0.5;

    /** For each transaction of the standard mix. */
    private static final double GROWTH_BYTES = 770;

    private static final double WAL_BYTES = 6000;

    /** The longest load that may run with no guard, unless the user asks for none. */
    private static final Duration MAX_UNGUARDED = Duration.ofMinutes(15);

    private static final Duration HORIZON = Duration.ofDays(7);

    @Override
    public String name() {
        return "target_disk";
    }

    /** The blocker for a load of that length, if nothing would keep it from filling the disk. */
    public static Optional<Opinion> unguarded(Patient patient, Duration length) {
        Config config = patient.config();
        if (config.target().diskCapacity() != null
                || config.target().diskUnlimited()
                || config.guard().minFreeBytes() == 0
                || patient.demand().onlyWatches()
                || length.compareTo(MAX_UNGUARDED) <= 0
                || patient.disks().isPresent()) {
            return Optional.empty();
        }
        return Optional.of(Opinion.blocker(
                "The server's disk cannot be seen from here, and a load of more than " + Words.duration(MAX_UNGUARDED)
                        + " could fill it.",
                "Give its size, as in --set target.diskCapacity=500GB, or set that to unlimited."
                        + (patient.local()
                                        .filter(server -> server.dataDirectory().isEmpty())
                                        .isPresent()
                                ? " With pg_monitor, the role would see it."
                                : "")));
    }

    @Override
    public Opinion examine(Patient patient) throws IOException {
        Long capacity = patient.config().target().diskCapacity();
        Optional<ServerDisks> disks = patient.disks();
        if (capacity == null && disks.isEmpty()) {
            return patient.config().target().diskUnlimited()
                    ? Opinion.ok("The server's disk cannot be seen from here, and is taken as unlimited.")
                    : unguarded(patient, Demand.length(patient.config().load(), HORIZON))
                            .orElse(
                                    Opinion.unknown(
                                            "The server's disk cannot be seen from here.",
                                            "Set target.diskCapacity to its size, which also lets the run forecast and guard it."));
        }
        double wal = patient.ask("settings").is("monitor") ? patient.ask("wal").number("bytes") : patient.walBound();
        double seen =
                (double) disks.map(found -> ServerDisks.leastFree(found.data()).orElse(0))
                        .orElse(Long.MAX_VALUE);
        double allowed = capacity == null
                ? Double.POSITIVE_INFINITY
                : Math.max(0, capacity.doubleValue() - patient.ask("databases").number("bytes") - wal);
        double free = Math.min(seen, allowed);
        String has = "The server has " + Words.bytes(free) + " free";
        Demand demand = patient.demand();
        if (demand.onlyWatches()) {
            return Opinion.ok(has + ", and watching adds nothing.");
        }

        Patient.Answer space = patient.ask("space");
        double loaded = space.number("loaded_bytes");
        double toLoad = demand.dataBytes() - loaded;
        String fix = "Free some space, or use " + (demand.isTpcc() ? "fewer warehouses" : "less data");
        // The size of a warehouse is a round figure, so data that is mostly there counts as loaded.
        if (loaded < demand.dataBytes() / 2 && free < 0.8 * toLoad) {
            return Opinion.blocker(
                    has + ", and the data alone takes about " + Words.bytes(demand.dataBytes()) + ".", fix + ".");
        }
        double reserve = (double) patient.config().guard().minFreeBytes();
        if (free < reserve) {
            return Opinion.blocker(
                    has + ", so the guard would let no load through: guard.minFree is " + Words.bytes(reserve) + ".",
                    "Free some space, or lower guard.minFree.");
        }

        long walFree = disks.map(found -> ServerDisks.leastFree(found.wal()).orElse(Long.MAX_VALUE))
                .orElse(Long.MAX_VALUE);
        if ((double) walFree < Math.min(seen / 2, space.number("max_wal_bytes") - wal + reserve)) {
            return Opinion.warning(
                    "The WAL's disk has " + Words.bytes((double) walFree)
                            + " free, which is too little for max_wal_size.",
                    "Lower max_wal_size, or the guard may end the run.");
        }
        if (!demand.isTpcc()) {
            return withUnknownGrowth(
                    has, free - reserve, Math.max(0, toLoad), Math.max(0, space.number("max_wal_bytes") - wal), fix);
        }
        LoadConfig load = patient.config().load();
        double tps = Demand.tps(load);
        Duration length = Demand.length(load, HORIZON);
        double transactions = tps * (double) length.toSeconds();
        double data = Math.max(0, demand.dataBytes() * (1 + WORKING_ROOM) - loaded);
        double moreWal = Math.max(
                0, Math.min(space.number("max_wal_bytes"), Math.max(0, toLoad) + transactions * WAL_BYTES) - wal);
        double growth = demand.grows() ? transactions * GROWTH_BYTES : 0;
        String text = has + ". In " + Words.duration(length) + " at " + (load.rate() == null ? "a guessed " : "")
                + Words.number(tps) + " tps the run adds about " + Words.bytes(data + growth)
                + " of data, and pg_wal may grow by " + Words.bytes(moreWal) + ".";
        return free - reserve >= data + moreWal + growth
                ? Opinion.ok(text)
                : Opinion.warning(
                        text,
                        fix
                                + (demand.grows()
                                        ? ", a shorter run or workload.growth: steady."
                                        : " or a smaller max_wal_size."));
    }

    /** What a script or a batch writes cannot be known beforehand, so only the data and the cap on the WAL count. */
    private static Opinion withUnknownGrowth(String has, double room, double data, double wal, String fix) {
        String text = has + ". " + (data > 0 ? "The data takes about " + Words.bytes(data) + ", and the" : "The")
                + " WAL may take " + Words.bytes(wal)
                + " more. How fast this workload makes the data grow shows only in the run.";
        return room >= data + wal ? Opinion.ok(text) : Opinion.warning(text, fix + " or a smaller max_wal_size.");
    }
}
