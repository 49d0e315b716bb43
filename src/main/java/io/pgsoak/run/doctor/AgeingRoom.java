package io.pgsoak.run.doctor;

import static java.util.Objects.requireNonNull;

import io.pgsoak.config.Config;
import io.pgsoak.load.Dataset;
import io.pgsoak.load.Workloads;
import io.pgsoak.load.age.AgePlan;
import io.pgsoak.load.workload.AgeRules;
import io.pgsoak.load.workload.Workload;
import io.pgsoak.model.Aged;
import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import io.pgsoak.postgres.Database;
import io.pgsoak.postgres.Failures;
import java.util.Optional;
import java.util.OptionalDouble;
import org.jdbi.v3.core.JdbiException;

/** What ageing the data will take, against the server's free space. */
public final class AgeingRoom implements DoctorCheck {
    /** More than this is not written to a disk that nothing guards, unless the user asks for no guard. */
    private static final double MAX_UNGUARDED_BYTES = 1e9;

    /** Refuses to add so many bytes if they do not fit. */
    public static void require(Config config, Database database, double bytes) {
        try (CheckContext context =
                new CheckContext(config, RunRequirements.of(config, Workloads.of(config)), database, Host.here())) {
            shortage(context, bytes).ifPresent(blocker -> {
                throw SoakException.unable(
                        "Ageing adds about " + Format.bytes(bytes) + ". " + blocker.text(),
                        requireNonNull(blocker.fix()));
            });
        } catch (JdbiException e) {
            throw Failures.explain("Cannot read " + database.place(), e);
        }
    }

    @Override
    public CheckResult examine(CheckContext context) {
        Config config = context.config();
        Optional<Workload> workload =
                Workloads.of(config).filter(any -> config.ageing().age() != null);
        if (workload.isEmpty()) {
            return CheckResult.ok("The data is taken as it is.");
        }
        AgePlan plan = AgePlan.of(config, workload.get()).orElseThrow();
        if (context.nodeCount() > 0) {
            return CheckResult.blocker("Data on a Citus cluster cannot be aged.", "Leave out workload.age.");
        }
        Dataset dataset = new Dataset(context.database(), config.target().schema(), workload.get());
        boolean loaded = dataset.exists();
        Optional<Aged> found = loaded && workload.get().schema().reset() == null
                ? dataset.age().read()
                : Optional.empty();
        if (found.isPresent()) {
            String text = "The data has already been aged by "
                    + Format.seconds((double) found.get().seconds()) + ".";
            return found.get().seconds() == plan.age().toSeconds()
                    ? CheckResult.ok(text)
                    : CheckResult.blocker(text, "Ask for that age, or 'pgsoak drop' the data.");
        }
        double bytes = plan.volume().map(AgeRules.Volume::bytes).orElse(0.0)
                + (loaded ? 0 : context.requirements().dataBytes());
        Optional<CheckResult> blocker = shortage(context, bytes);
        if (blocker.isPresent()) {
            return CheckResult.blocker(
                    plan.describe() + " " + blocker.get().text(),
                    requireNonNull(blocker.get().fix()));
        }
        String text = String.join(" ", plan.describe(), String.join(" ", plan.shortfalls()))
                .strip();
        if (workload.get().schema().isEmpty()) {
            return CheckResult.warning(
                    text + " pgsoak did not create these tables, so they get only the rows that it replays.",
                    "Have workload.setup create them, or raise workload.ageReplay.");
        }
        return CheckResult.ok(text);
    }

    private static Optional<CheckResult> shortage(CheckContext context, double bytes) {
        Config config = context.config();
        OptionalDouble free = TargetDisk.free(context);
        if (free.isEmpty()) {
            return config.target().diskUnlimited() || bytes < MAX_UNGUARDED_BYTES
                    ? Optional.empty()
                    : Optional.of(CheckResult.blocker(
                            "The server's disk cannot be seen from here, and that could fill it.",
                            "Give its size, as in --set target.diskCapacity=500GB, or set that to unlimited."));
        }
        // The WAL of bulk writes is about twice their size, and soon reaches its cap.
        double wal = Math.max(
                0, Math.min(2 * bytes, context.ask("space").number("max_wal_bytes") - TargetDisk.walBytes(context)));
        double reserve = (double) config.guard().minFreeBytes();
        return bytes + wal + reserve <= free.getAsDouble()
                ? Optional.empty()
                : Optional.of(CheckResult.blocker(
                        "The server has " + Format.bytes(free.getAsDouble())
                                + " free, of which the WAL and guard.minFree need " + Format.bytes(wal + reserve) + ".",
                        "Free some space, or lower workload.age, the rate or max_wal_size."));
    }
}
