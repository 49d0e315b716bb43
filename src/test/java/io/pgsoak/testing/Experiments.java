package io.pgsoak.testing;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.pgsoak.app.Defaults;
import io.pgsoak.config.Config;
import io.pgsoak.config.ConfigTree;
import io.pgsoak.config.LoadConfig;
import io.pgsoak.experiment.Experiment;
import io.pgsoak.experiment.ExperimentReport;
import io.pgsoak.experiment.PlannedRun;
import io.pgsoak.experiment.StepResult;
import io.pgsoak.model.Consistency;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;

/** Experiments as the command reads them. */
public final class Experiments {
    private Experiments() {}

    public static Experiment of(String yaml, String... assignments) {
        ConfigTree tree = new ConfigTree(Defaults.ofExperiment(), Map.of("SECRET", "hunter2"));
        tree.addFile("trial.yml", yaml.getBytes(UTF_8));
        Arrays.stream(assignments).forEach(tree::addAssignment);
        return Experiment.read(new Config(tree.merged(), Map.of()), "trial.yml");
    }

    /** Takes an experiment to its end with simulated runs, whose seconds the caller provides. */
    public static ExperimentReport simulate(
            Path directory, Experiment experiment, BiConsumer<PlannedRun, Simulation> load) {
        List<StepResult> results = new ArrayList<>();
        for (Optional<PlannedRun> next = experiment.plan().next(results);
                next.isPresent();
                next = experiment.plan().next(results)) {
            PlannedRun step = next.get();
            LoadConfig asked = step.config().load();
            Path home = directory.resolve("step" + results.size());
            checkState(home.toFile().mkdirs());
            Duration maxP99 = step.config().limits().maxP99();
            try (Simulation run = new Simulation(
                    home,
                    "limits.maxP99=" + (maxP99 == null ? null : maxP99.toMillis() + "ms"),
                    "limits.minTps=" + step.config().limits().minTps(),
                    "workload.duration=" + asked.duration().toSeconds() + "s",
                    "workload.rate=" + asked.rate(),
                    "workload.clients=" + asked.clients())) {
                load.accept(step, run);
                run.finish(new Consistency(List.of()));
                results.add(run.read(history -> StepResult.of(step, history)));
            }
        }
        return ExperimentReport.of(experiment.name(), experiment, results, null);
    }
}
