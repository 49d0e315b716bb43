package io.pgsoak.experiment;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Joiner;
import io.pgsoak.diagnosis.EngineOutput;
import io.pgsoak.diagnosis.RunStatus;
import io.pgsoak.history.RunHistory;
import io.pgsoak.load.Workloads;
import io.pgsoak.model.Format;
import io.pgsoak.model.Run;
import io.pgsoak.model.SoakException;
import io.pgsoak.report.Summary;
import io.pgsoak.run.RunSelector;
import io.pgsoak.run.SoakRun;
import io.pgsoak.run.control.RunObserver;
import io.pgsoak.run.control.StopSignal;
import io.pgsoak.run.datadir.DataDir;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes an experiment from wherever it stands to its report. */
public final class ExperimentRunner {
    private static final Logger LOG = LoggerFactory.getLogger(ExperimentRunner.class);

    private final Experiment experiment;
    private final SoakRun.Context context;
    private final ExperimentState experimentState;
    private final StepDataProvider dataProvider;
    private final Profiling profiling;
    private final List<StepResult> results = new ArrayList<>();
    private final Set<String> warnings = new HashSet<>();

    /**
     * Takes up the unfinished experiment of that name, if there is one.
     *
     * @param fresh whether to leave that aside
     */
    public ExperimentRunner(Experiment experiment, SoakRun.Context context, boolean fresh) {
        this.experiment = experiment;
        this.context = context;
        DataDir dataDir = context.dataDir();
        experimentState = (fresh
                        ? Optional.<ExperimentState>empty()
                        : ExperimentState.unfinished(dataDir, experiment.name()))
                .orElseGet(() -> ExperimentState.blank(
                        dataDir,
                        experiment.name(),
                        Workloads.seed(experiment.plan().outline().get(0).config())));
        dataProvider = new StepDataProvider(dataDir, experimentState, context.progress());
        profiling = new Profiling(experiment.callGraph(), experimentState);
    }

    /** Calls back once nothing is known to stand in the way. */
    public ExperimentReport execute(Runnable whenChecked) throws InterruptedException {
        List<PlannedRun> outline = experiment.plan().outline();
        context.stop().unlessRequested(() -> {
            Preflight.checkServers(
                    outline.stream()
                            .filter(step -> experimentState.run(step).isEmpty())
                            .toList(),
                    dataProvider);
            return outline;
        });
        whenChecked.run();
        boolean resumed = Files.exists(experimentState.directory());
        LOG.info(
                "Experiment {} {}: {}, and the time to set each one up.",
                experimentState.id(),
                resumed ? "resumes (--fresh would begin anew). In all it has" : "begins",
                experiment.describeLength());
        if (!resumed) {
            removeAbandoned();
        }
        experimentState.open();
        ExperimentReport report = experiment.plan() instanceof Slices slices
                ? new SliceRunner(slices, experimentState, dataProvider).execute(context.stop(), experiment.comparing())
                : takeSteps(outline);
        StoredReport.of(report).write(experimentState);
        if (report.tuning() != null) {
            TuningSql sql = TuningSql.of(experiment, report);
            experimentState.put("apply.sql", sql.apply());
            experimentState.put("undo.sql", sql.undo());
        }
        LOG.info("The report is in {}.", experimentState.put("report.html", ExperimentTables.html(report)));
        experimentState.close(report.state());
        return report;
    }

    private ExperimentReport takeSteps(List<PlannedRun> outline) throws InterruptedException {
        try {
            for (Optional<PlannedRun> step = experiment.plan().next(results);
                    step.isPresent();
                    step = experiment.plan().next(results)) {
                results.add(take(step.get(), outline.size()));
            }
            dataProvider.clearAll(outline);
        } catch (StopSignal.Stopped e) {
            LOG.info("The experiment is left unfinished. The same command resumes it.");
        }
        return ExperimentReport.of(
                experimentState.id(),
                experiment,
                results,
                profiling.draw(experiment, results).orElse(null));
    }

    private StepResult take(PlannedRun step, int most) throws InterruptedException {
        int number = results.size() + 1;
        Optional<String> error = experimentState.error(step);
        if (error.isPresent()) {
            return StepResult.failed(step, error.get());
        }
        Optional<Run> earlier =
                experimentState.run(step).flatMap(id -> context.store().read(id, RunHistory::run));
        if (earlier.isPresent() && earlier.get().isSettled()) {
            return settle(step, earlier.get().id());
        }
        if (experiment.plan() instanceof Tuning) {
            Map<String, String> changes = step.variant().keys();
            LOG.info(
                    "Step {}: {}{}.",
                    number,
                    step.variant().label(),
                    changes.isEmpty()
                            ? ""
                            : ", with "
                                    + Joiner.on(", ")
                                            .withKeyValueSeparator(" = ")
                                            .join(changes));
        } else {
            LOG.info(
                    "Step {} of {}{}: {}{}.",
                    number,
                    experiment.kind() == ExperimentKind.SEARCH ? "at most " : "",
                    most,
                    step.variant().label(),
                    step.repeat() > 1 ? ", repeat " + step.repeat() : "");
        }
        try {
            Summary summary = soak(
                    step,
                    earlier.filter(run -> context.store().runs(1).contains(run)).isPresent());
            if (summary.state() == Run.State.RUNNING) {
                throw new StopSignal.Stopped();
            }
            dataProvider.clear(step, number, "");
            return summary.state() == Run.State.FAILED
                    ? fail(step, "Run " + summary.id() + " failed. " + requireNonNullElse(summary.remark(), ""))
                    : settle(step, summary.id());
        } catch (SoakException e) {
            return fail(step, dataProvider.clear(step, number, Format.oneLine(e.problem() + " " + e.hint())));
        }
    }

    /** @param begun whether the newest run is this step's, and so may be resumed */
    private Summary soak(PlannedRun step, boolean begun) throws InterruptedException {
        try (Profiling.Watch watch = profiling.watch(step, dataProvider.home(step))) {
            RunObserver noting = new RunObserver() {
                @Override
                public void loadBegins(Run run) {
                    experimentState.began(step, run.id());
                }

                @Override
                public void advanced(EngineOutput output, RunStatus status, boolean stored) {}
            };
            SoakRun.Context own = new SoakRun.Context(
                    dataProvider.home(step),
                    context.store(),
                    context.stop(),
                    SoakRun.OnStop.LEAVE_TO_RESUME,
                    context.controls(),
                    context.progress(),
                    Stream.concat(context.observers().stream(), Stream.of(noting, watch))
                            .toList());
            Optional<SoakRun> unfinished = begun ? RunSelector.unfinished(step.config(), own) : Optional.empty();
            if (unfinished.isEmpty()) {
                context.stop().unlessRequested(() -> {
                    dataProvider.provide(step);
                    return step;
                });
            }
            return unfinished
                    .orElseGet(() -> SoakRun.fresh(step.config(), own))
                    .sharing(warnings)
                    .execute(() -> {});
        }
    }

    private StepResult settle(PlannedRun step, String runId) {
        StepResult result = context.store()
                .read(runId, history -> experiment.plan().read(step, history))
                .orElseThrow();
        return result.error() == null ? result : fail(step, result.error());
    }

    private StepResult fail(PlannedRun step, String why) {
        LOG.error("Step {} has failed. {}", results.size() + 1, why);
        experimentState.failed(step, why);
        return StepResult.failed(step, why);
    }

    /** The servers of an earlier try, which nothing can resume now. One may even be running still. */
    private void removeAbandoned() throws InterruptedException {
        for (Path earlier : ExperimentState.directories(context.dataDir(), experiment.name())) {
            StepDataProvider.removeServers(earlier);
        }
    }
}
