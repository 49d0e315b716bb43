package io.pgsoak.experiment;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.engine.Output;
import io.pgsoak.engine.Status;
import io.pgsoak.history.Archive;
import io.pgsoak.model.Run;
import io.pgsoak.model.SoakException;
import io.pgsoak.model.Words;
import io.pgsoak.plan.Experiment;
import io.pgsoak.plan.Kind;
import io.pgsoak.plan.PlannedRun;
import io.pgsoak.plan.Result;
import io.pgsoak.plan.Search;
import io.pgsoak.plan.findings.Findings;
import io.pgsoak.render.Json;
import io.pgsoak.render.experiment.ExperimentText;
import io.pgsoak.render.page.Html;
import io.pgsoak.report.Summary;
import io.pgsoak.run.Agenda;
import io.pgsoak.run.Observer;
import io.pgsoak.run.Soak;
import io.pgsoak.run.Stop;
import io.pgsoak.run.home.DataDir;
import io.pgsoak.workload.Workloads;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes an experiment from wherever it stands to its report. */
public final class Conductor {
    private static final Logger LOG = LoggerFactory.getLogger(Conductor.class);

    private final Experiment experiment;
    private final Soak.Context context;
    private final Logbook logbook;
    private final Supply supply;
    private final Profiling profiling;
    private final List<Result> results = new ArrayList<>();
    private final Set<String> warnings = new HashSet<>();

    /**
     * Takes up the unfinished experiment of that name, if there is one.
     *
     * @param fresh whether to leave that aside
     */
    public Conductor(Experiment experiment, Soak.Context context, boolean fresh) {
        this.experiment = experiment;
        this.context = context;
        DataDir dataDir = context.dataDir();
        logbook = (fresh ? Optional.<Logbook>empty() : Logbook.unfinished(dataDir, experiment.name()))
                .orElseGet(() -> Logbook.blank(
                        dataDir,
                        experiment.name(),
                        Workloads.seed(experiment.plan().outline().get(0).config())));
        supply = new Supply(dataDir, logbook, context.progress());
        profiling = new Profiling(experiment.callGraph(), logbook);
    }

    /** Calls back once nothing is known to stand in the way. */
    public Findings execute(Runnable whenChecked) throws InterruptedException {
        List<PlannedRun> outline = experiment.plan().outline();
        context.stop().unlessRequested(() -> {
            Preflight.checkServers(
                    outline.stream().filter(step -> logbook.run(step).isEmpty()).toList(), supply);
            return outline;
        });
        whenChecked.run();
        boolean resumed = Files.exists(logbook.directory());
        LOG.info(
                "Experiment {} {}: {}, and the time to set each one up.",
                logbook.id(),
                resumed ? "resumes (--fresh would begin anew). In all it has" : "begins",
                experiment.describeLength());
        if (!resumed) {
            removeAbandoned();
        }
        logbook.open();
        try {
            for (Optional<PlannedRun> step = experiment.plan().next(results);
                    step.isPresent();
                    step = experiment.plan().next(results)) {
                results.add(take(step.get(), outline.size()));
            }
            supply.clearAll(outline);
        } catch (Stop.Stopped e) {
            LOG.info("The experiment is left unfinished. The same command resumes it.");
        }
        Findings findings = Findings.of(
                logbook.id(),
                experiment,
                results,
                profiling.draw(experiment, results).orElse(null));
        logbook.put("report.json", Json.write(findings));
        logbook.put("report.txt", ExperimentText.render(findings));
        LOG.info("The report is in {}.", logbook.put("report.html", Html.of(findings)));
        logbook.close(findings.state());
        return findings;
    }

    private Result take(PlannedRun step, int most) throws InterruptedException {
        int number = results.size() + 1;
        Optional<String> error = logbook.error(step);
        if (error.isPresent()) {
            return Result.failed(step, error.get());
        }
        Optional<Run> earlier = logbook.run(step).flatMap(id -> context.store().read(id, Archive::run));
        if (earlier.isPresent() && earlier.get().isSettled()) {
            return settle(step, earlier.get().id());
        }
        LOG.info(
                "Step {} of {}{}: {}{}.",
                number,
                experiment.kind() == Kind.SEARCH ? "at most " : "",
                most,
                step.variant().label(),
                step.repeat() > 1 ? ", repeat " + step.repeat() : "");
        try {
            Summary summary = soak(
                    step,
                    earlier.filter(run -> context.store().runs(1).contains(run)).isPresent());
            if (summary.state() == Run.State.RUNNING) {
                throw new Stop.Stopped();
            }
            supply.clear(step, number, "");
            return summary.state() == Run.State.FAILED
                    ? fail(step, "Run " + summary.id() + " failed. " + requireNonNullElse(summary.remark(), ""))
                    : settle(step, summary.id());
        } catch (SoakException e) {
            return fail(step, supply.clear(step, number, Words.oneLine(e.problem() + " " + e.hint())));
        }
    }

    /** @param begun whether the newest run is this step's, and so may be resumed */
    private Summary soak(PlannedRun step, boolean begun) throws InterruptedException {
        try (Profiling.Watch watch = profiling.watch(step, supply.home(step))) {
            Observer noting = new Observer() {
                @Override
                public void loadBegins(Run run) {
                    logbook.began(step, run.id());
                }

                @Override
                public void advanced(Output output, Status status, boolean stored) {}
            };
            Soak.Context own = new Soak.Context(
                    supply.home(step),
                    context.store(),
                    context.stop(),
                    Soak.OnStop.LEAVE_TO_RESUME,
                    context.controls(),
                    context.progress(),
                    Stream.concat(context.observers().stream(), Stream.of(noting, watch))
                            .toList());
            Optional<Soak> unfinished = begun ? Agenda.unfinished(step.config(), own) : Optional.empty();
            if (unfinished.isEmpty()) {
                context.stop().unlessRequested(() -> {
                    supply.provide(step);
                    return step;
                });
            }
            return unfinished
                    .orElseGet(() -> Soak.fresh(step.config(), own))
                    .sharing(warnings)
                    .execute(() -> {});
        }
    }

    private Result settle(PlannedRun step, String runId) {
        Result result =
                context.store().read(runId, archive -> Result.of(step, archive)).orElseThrow();
        if (result.error() != null) {
            return fail(step, result.error());
        }
        if (experiment.plan() instanceof Search && !Search.isEvidence(result)) {
            return fail(step, "Run " + runId + " was stopped before it could show whether its rate holds.");
        }
        return result;
    }

    private Result fail(PlannedRun step, String why) {
        LOG.error("Step {} has failed. {}", results.size() + 1, why);
        logbook.failed(step, why);
        return Result.failed(step, why);
    }

    /** The servers of an earlier try, which nothing can resume now. One may even be running still. */
    private void removeAbandoned() throws InterruptedException {
        for (Path earlier : Logbook.directories(context.dataDir(), experiment.name())) {
            Supply.removeServers(earlier);
        }
    }
}
