package io.pgsoak.experiment;

import io.pgsoak.config.Config;
import io.pgsoak.config.TargetConfig;
import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.load.Workloads;
import io.pgsoak.load.workload.Workload;
import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import io.pgsoak.postgres.Database;
import io.pgsoak.postgres.server.PrivateServer;
import io.pgsoak.run.Target;
import io.pgsoak.run.doctor.Doctor;
import io.pgsoak.run.doctor.RunRequirements;
import io.pgsoak.run.schedule.ActionScheduler;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Finds, before the first step, what would make a later one fail. */
public final class Preflight {
    private Preflight() {}

    /** Has each workload check its keys and read its files. It touches no server. */
    public static void checkWorkloads(Experiment experiment) throws InterruptedException {
        Map<String, String> kept = new HashMap<>();
        each(experiment.plan().outline(), step -> {
            Config config = step.config();
            Optional<Workload> workload = Workloads.of(config);
            Workloads.agePlan(config);
            ActionScheduler.check(config);
            step.variant()
                    .keys()
                    .keySet()
                    .forEach(key -> requireEffect(key, config.load().type()));
            if (step.start() != PlannedRun.Start.FRESH) {
                ConnectionString url = config.target().url();
                String server = config.target().place();
                Optional.ofNullable(config.target().programs().version())
                        .filter(version -> url == null)
                        .ifPresent(version -> requireSame(kept, server, "PostgreSQL " + version));
                workload.map(Workload::schema)
                        .ifPresent(data -> requireSame(
                                kept,
                                "the schema " + Format.oneLine(config.target().schema()) + " of " + server,
                                data.type() + ", " + data.size()));
            }
        });
    }

    private static void requireEffect(String key, String type) {
        Workloads.ownerOf(key).filter(owner -> !owner.equals(type)).ifPresent(owner -> {
            throw SoakException.badInput(
                    Format.oneLine(key) + " is for the workload " + owner + ", and changes nothing in " + type + ".",
                    "Vary another key, or set workload.type.");
        });
    }

    private static void requireSame(Map<String, String> kept, String place, String wanted) {
        String earlier = kept.computeIfAbsent(place, unused -> wanted);
        if (!earlier.equals(wanted)) {
            throw SoakException.badInput(
                    "The steps are to share their data, but " + place + " cannot be both " + Format.quote(earlier)
                            + " and " + Format.quote(wanted) + ".",
                    "Set experiment.data to fresh.");
        }
    }

    /** Finds each private server's programs and has them read its settings, and reaches each other target. */
    static void checkServers(List<PlannedRun> steps, StepDataProvider dataProvider) throws InterruptedException {
        Set<TargetConfig> seen = new HashSet<>();
        each(steps, step -> {
            TargetConfig target = step.config().target();
            ConnectionString url = target.url();
            if (!seen.add(target)) {
                return;
            }
            if (url == null) {
                PrivateServer.check(dataProvider.destination(step), target);
            } else {
                Database database = Target.at(url).database();
                dataProvider.requireRoom(step, database);
                Doctor.requireGuard(
                        step.config(),
                        database,
                        steps.stream()
                                .filter(other -> other.config().target().equals(target))
                                .map(other ->
                                        RunRequirements.length(other.config().load(), Duration.ofDays(1)))
                                .reduce(Duration.ZERO, Duration::plus));
            }
        });
    }

    @FunctionalInterface
    private interface Test {
        void of(PlannedRun step) throws InterruptedException;
    }

    private static void each(List<PlannedRun> steps, Test test) throws InterruptedException {
        Set<String> labels = new HashSet<>();
        for (PlannedRun step : steps) {
            try {
                if (labels.add(step.variant().label())) {
                    test.of(step);
                }
            } catch (SoakException e) {
                throw step.variant().keys().isEmpty()
                        ? e
                        : Variant.about(step.variant().label(), e);
            }
        }
    }
}
