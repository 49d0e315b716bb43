package io.pgsoak.run.doctor;

import io.pgsoak.config.Config;
import io.pgsoak.config.LoadConfig;
import io.pgsoak.load.workload.Footprint;
import io.pgsoak.model.Format;
import io.pgsoak.sample.host.ServerDisks;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalDouble;

/** The server's free space, against the data, its free space, the WAL and the growth of the run. */
final class TargetDisk implements DoctorCheck {
    /** The longest load that may run with no guard, unless the user asks for none. */
    private static final Duration MAX_UNGUARDED = Duration.ofMinutes(15);

    private static final Duration HORIZON = Duration.ofDays(7);

    /** The blocker for a load of that length, if nothing would keep it from filling the disk. */
    static Optional<CheckResult> unguarded(CheckContext context, Duration length) {
        Config config = context.config();
        if (config.target().diskCapacity() != null
                || config.target().diskUnlimited()
                || config.guard().minFreeBytes() == 0
                || context.requirements().onlyWatches()
                || length.compareTo(MAX_UNGUARDED) <= 0
                || context.disks().isPresent()) {
            return Optional.empty();
        }
        return Optional.of(CheckResult.blocker(
                "The server's disk cannot be seen from here, and a load of more than " + Format.duration(MAX_UNGUARDED)
                        + " could fill it.",
                "Give its size, as in --set target.diskCapacity=500GB, or set that to unlimited."
                        + (context.local()
                                        .filter(server -> server.dataDirectory().isEmpty())
                                        .isPresent()
                                ? " With pg_monitor, the role would see it."
                                : "")));
    }

    /** Empty if the disk cannot be seen, and its size is not given. */
    static OptionalDouble free(CheckContext context) {
        Long capacity = context.config().target().diskCapacity();
        Optional<ServerDisks> disks = context.disks();
        if (capacity == null) {
            return disks.isEmpty() ? OptionalDouble.empty() : OptionalDouble.of(seenFree(disks));
        }
        double used = context.ask("databases").number("bytes") + walBytes(context);
        return OptionalDouble.of(Math.min(seenFree(disks), Math.max(0, capacity.doubleValue() - used)));
    }

    static double walBytes(CheckContext context) {
        return context.ask("settings").is("monitor") ? context.ask("wal").number("bytes") : context.walBound();
    }

    private static double seenFree(Optional<ServerDisks> disks) {
        return (double) disks.map(found -> ServerDisks.leastFree(found.data()).orElse(0))
                .orElse(Long.MAX_VALUE);
    }

    @Override
    public CheckResult examine(CheckContext context) throws IOException {
        Long capacity = context.config().target().diskCapacity();
        Optional<ServerDisks> disks = context.disks();
        if (capacity == null && disks.isEmpty()) {
            return context.config().target().diskUnlimited()
                    ? CheckResult.ok("The server's disk cannot be seen from here, and is taken as unlimited.")
                    : unguarded(context, RunRequirements.length(context.config().load(), HORIZON))
                            .orElse(
                                    CheckResult.unknown(
                                            "The server's disk cannot be seen from here.",
                                            "Set target.diskCapacity to its size, which also lets the run forecast and guard it."));
        }
        double wal = walBytes(context);
        double seen = seenFree(disks);
        double free = free(context).orElseThrow();
        String has = "The server has " + Format.bytes(free) + " free";
        RunRequirements requirements = context.requirements();
        if (requirements.onlyWatches()) {
            return CheckResult.ok(has + ", and watching adds nothing.");
        }

        CheckContext.Answer space = context.ask("space");
        double loaded = space.number("loaded_bytes");
        double toLoad = requirements.dataBytes() - loaded;
        String fix = "Free some space, or use " + (requirements.hasWarehouses() ? "fewer warehouses" : "less data");
        // The size of a warehouse is a round figure, so data that is mostly there counts as loaded.
        if (loaded < requirements.dataBytes() / 2 && free < 0.8 * toLoad) {
            return CheckResult.blocker(
                    has + ", and the data alone takes about " + Format.bytes(requirements.dataBytes()) + ".",
                    fix + ".");
        }
        double reserve = (double) context.config().guard().minFreeBytes();
        if (free < reserve) {
            return CheckResult.blocker(
                    has + ", so the guard would let no load through: guard.minFree is " + Format.bytes(reserve) + ".",
                    "Free some space, or lower guard.minFree.");
        }

        long walFree = disks.map(found -> ServerDisks.leastFree(found.wal()).orElse(Long.MAX_VALUE))
                .orElse(Long.MAX_VALUE);
        if ((double) walFree < Math.min(seen / 2, space.number("max_wal_bytes") - wal + reserve)) {
            return CheckResult.warning(
                    "The WAL's disk has " + Format.bytes((double) walFree)
                            + " free, which is too little for max_wal_size.",
                    "Lower max_wal_size, or the guard may end the run.");
        }
        Footprint.Growth adds = requirements.footprint().growth();
        if (adds == null) {
            return withUnknownGrowth(
                    has, free - reserve, Math.max(0, toLoad), Math.max(0, space.number("max_wal_bytes") - wal), fix);
        }
        LoadConfig load = context.config().load();
        double tps = RunRequirements.tps(load);
        Duration length = RunRequirements.length(load, HORIZON);
        double transactions = tps * (double) length.toSeconds();
        double data = Math.max(0, requirements.dataBytes() * (1 + adds.bloatShare()) - loaded);
        double moreWal = Math.max(
                0, Math.min(space.number("max_wal_bytes"), Math.max(0, toLoad) + transactions * adds.walBytes()) - wal);
        double growth = transactions * adds.dataBytes();
        String text = has + ". In " + Format.duration(length) + " at " + (load.rate() == null ? "a guessed " : "")
                + Format.number(tps) + " tps the run adds about " + Format.bytes(data + growth)
                + " of data, and pg_wal may grow by " + Format.bytes(moreWal) + ".";
        return free - reserve >= data + moreWal + growth
                ? CheckResult.ok(text)
                : CheckResult.warning(
                        text,
                        fix
                                + (adds.dataBytes() > 0
                                        ? ", a shorter run or workload.growth: steady."
                                        : " or a smaller max_wal_size."));
    }

    /** What a script or a batch writes cannot be known beforehand, so only the data and the cap on the WAL count. */
    private static CheckResult withUnknownGrowth(String has, double room, double data, double wal, String fix) {
        String text = has + ". " + (data > 0 ? "The data takes about " + Format.bytes(data) + ", and the" : "The")
                + " WAL may take " + Format.bytes(wal)
                + " more. How fast this workload makes the data grow shows only in the run.";
        return room >= data + wal
                ? CheckResult.ok(text)
                : CheckResult.warning(text, fix + " or a smaller max_wal_size.");
    }
}
