package io.pgsoak.run;

import io.pgsoak.config.Config;
import io.pgsoak.load.DataAge;
import io.pgsoak.load.Dataset;
import io.pgsoak.load.Workloads;
import io.pgsoak.load.age.AgePlan;
import io.pgsoak.model.Aged;
import io.pgsoak.model.Format;
import io.pgsoak.postgres.Sql;
import io.pgsoak.run.doctor.AgeingRoom;
import java.util.Optional;
import java.util.function.DoubleConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives loaded data the age that {@code workload.age} asks for, unless it has it. */
public final class RunAgeing {
    private static final Logger LOG = LoggerFactory.getLogger(RunAgeing.class);

    private static final double STOCK_NAP_SECONDS = 60;

    private RunAgeing() {}

    /** Returns how the data was aged, now or earlier. It leaves the ids to the run. */
    public static Optional<Aged> ofData(Config config, Dataset dataset, Dataset.Ready data, Dataset.Progress progress)
            throws InterruptedException {
        DataAge dataAge = dataset.age();
        Optional<Aged> found = dataAge.read();
        AgePlan plan = AgePlan.of(config, dataset.workload()).orElse(null);
        if (plan == null) {
            return found;
        }
        if (found.isPresent()) {
            dataAge.require(plan, found.get());
            LOG.info(
                    "The data has already been aged by {}, at {} tps.",
                    Format.duration(plan.age()),
                    Format.number(found.get().rate()));
            return found;
        }
        LOG.info("{}", plan.describe());
        DoubleConsumer requireRoom = bytes -> AgeingRoom.require(config, dataset.database(), bytes);
        plan.volume().ifPresent(volume -> requireRoom.accept(volume.bytes()));
        double nap = napSeconds(config, dataset);
        Aged aged = LoadingGuard.guard(
                config, dataset, "Ageing", () -> dataAge.age(plan, data, nap, requireRoom, progress));
        LOG.info("The data is aged by {}", aged.describe());
        aged.shortfalls().forEach(shortfall -> LOG.warn("{}", Format.oneLine(shortfall.describe())));
        return Optional.of(aged);
    }

    /** The same, and then the ids, so that the vacuums which those bring come within the run. */
    static Optional<Aged> forRun(
            Config config, Target target, Dataset dataset, Dataset.Ready data, Dataset.Progress progress)
            throws InterruptedException {
        Aged aged = ofData(config, dataset, data, progress).orElse(null);
        if (aged == null || config.ageing().age() == null) {
            return Optional.ofNullable(aged).map(RunAgeing::withIdsAsTheyAre);
        }
        if (target.privateServer().isPresent()) {
            // The run then begins with a checkpoint interval, and a shutdown has little to write.
            target.database().ask("set-up", "Cannot make a checkpoint", handle -> handle.execute("CHECKPOINT"));
        }
        if (aged.ids().method() != null) {
            return Optional.of(withIdsAsTheyAre(aged));
        }
        long began = System.nanoTime();
        Aged.Ids ids = new IdAgeing(config, target, progress).age(aged);
        Aged whole = aged.with(ids, Math.rint((double) (System.nanoTime() - began) / 1e9));
        dataset.age().note(whole);
        LOG.info("{}", ids.text());
        return Optional.of(whole);
    }

    /** What was said of the ids when they were moved on held for that run alone. */
    private static Aged withIdsAsTheyAre(Aged aged) {
        Aged.Ids ids = aged.ids();
        String text = ids.method() == null
                ? "Ids were not aged."
                : "They were aged for an earlier run, whose freezes may be over.";
        return "replay".equals(ids.method())
                ? aged
                : aged.with(new Aged.Ids(ids.transactionIds(), ids.multixactIds(), ids.method(), text), 0);
    }

    /** The nap of a long run: the private server's may have been shortened for a short one. */
    private static double napSeconds(Config config, Dataset dataset) {
        return config.target().url() == null
                        && !Workloads.serverSettings(config).containsKey("autovacuum_naptime")
                ? STOCK_NAP_SECONDS
                : dataset.database()
                        .ask(
                                "set-up",
                                "Cannot read the server's settings",
                                handle -> Sql.number(
                                        handle,
                                        "SELECT setting::int FROM pg_settings WHERE name = 'autovacuum_naptime'"))
                        .doubleValue();
    }
}
