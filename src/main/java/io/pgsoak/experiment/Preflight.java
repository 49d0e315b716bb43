package io.pgsoak.experiment;

import io.pgsoak.config.TargetConfig;
import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.model.SoakException;
import io.pgsoak.plan.Experiment;
import io.pgsoak.plan.Step;
import io.pgsoak.plan.Variant;
import io.pgsoak.run.Target;
import io.pgsoak.run.Workloads;
import io.pgsoak.run.schedule.Scheduler;
import io.pgsoak.server.PrivateServer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Finds, before the first step, what would make a later one fail. */
public final class Preflight {
    private Preflight() {}

    /** Has each workload check its keys and read its files. It touches no server. */
    public static void checkWorkloads(Experiment experiment) throws InterruptedException {
        each(experiment.plan().outline(), step -> {
            Workloads.of(step.config());
            Scheduler.check(step.config());
        });
    }

    /** Finds each private server's programs and has them read its settings, and reaches each other target. */
    static void checkServers(List<Step> steps, Supply supply) throws InterruptedException {
        Set<TargetConfig> seen = new HashSet<>();
        each(steps, step -> {
            TargetConfig target = step.config().target();
            ConnectionString url = target.url();
            if (!seen.add(target)) {
                return;
            }
            if (url == null) {
                PrivateServer.check(supply.destination(step), target);
            } else {
                supply.requireRoom(step, Target.at(url).database());
            }
        });
    }

    @FunctionalInterface
    private interface Test {
        void of(Step step) throws InterruptedException;
    }

    private static void each(List<Step> steps, Test test) throws InterruptedException {
        Set<String> labels = new HashSet<>();
        for (Step step : steps) {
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
