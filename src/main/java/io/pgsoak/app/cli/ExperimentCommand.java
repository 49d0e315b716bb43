package io.pgsoak.app.cli;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pgsoak.app.Console;
import io.pgsoak.app.Defaults;
import io.pgsoak.app.Exit;
import io.pgsoak.app.PgsoakApplication;
import io.pgsoak.config.Config;
import io.pgsoak.experiment.Experiment;
import io.pgsoak.experiment.ExperimentKind;
import io.pgsoak.experiment.ExperimentReport;
import io.pgsoak.experiment.ExperimentRunner;
import io.pgsoak.experiment.ExperimentText;
import io.pgsoak.experiment.PlannedRun;
import io.pgsoak.experiment.Preflight;
import io.pgsoak.experiment.StoredReport;
import io.pgsoak.model.SoakException;
import io.pgsoak.run.datadir.DataDir;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code pgsoak experiment}. */
@Command(
        name = "experiment",
        header = "Run a plan of several steps: repeats, a sweep, a matrix, a search for the rate, or a schedule.",
        description =
                "CONFIG has the group 'experiment' beside the usual keys. Each step is a run of its own. After an interruption, the same command goes on where it was.",
        footer = {
            "%nExamples:",
            "  pgsoak experiment examples/sweep.yml --check",
            "  pgsoak experiment examples/matrix-wal.yml --duration 30m",
            "  pgsoak experiment examples/matrix-wal.yml --report --ascii mail.txt"
        })
final class ExperimentCommand extends SoakCommand {

    @Option(
            names = "--check",
            order = 10,
            description = "Only check the file, and print the steps and their length. Touches no database.")
    private boolean check;

    @Option(names = "--fresh", order = 11, description = "Begin anew, though an experiment of this name is unfinished.")
    private boolean fresh;

    @Option(
            names = "--report",
            order = 12,
            description = "Only print the report of the newest experiment of this name again. Runs nothing.")
    private boolean again;

    @Mixin
    private PostingOptions posting = new PostingOptions();

    /** What {@code --check --json} prints. */
    record Outline(
            String name, ExperimentKind kind, @Nullable Long seconds, List<Line> steps) {
        record Line(
                String label,
                int repeat,
                PlannedRun.Start data,
                @Nullable Long seconds,
                Map<String, String> settings) {}
    }

    @Override
    protected ObjectNode defaults() {
        return Defaults.ofExperiment();
    }

    @Override
    protected int execute(Config config) throws InterruptedException {
        if (again && (check || fresh)) {
            throw SoakException.badInput("--report goes with neither --check nor --fresh.", "Ask for one at a time.");
        }
        DataDir dataDir = new DataDir(config.dataDir());
        posting.check(dataDir);
        if (again) {
            StoredReport stored = StoredReport.read(
                    dataDir, Experiment.read(config, fileName()).name());
            posting.writeAscii(stored.ascii(), dataDir);
            Console.INSTANCE.result(
                    printsJson() ? stored.json() : posting.printsMarkdown() ? stored.markdown() : stored.text());
            return Exit.DONE;
        }
        Experiment experiment = read(config, fileName());
        for (String key : flagged()) {
            if (experiment.plan().outline().stream()
                    .allMatch(step -> step.variant().keys().containsKey(key))) {
                throw SoakException.badInput(
                        "A flag sets " + key + ", but every step of the experiment has its own.",
                        "Leave the flag out, or change the experiment's values.");
            }
        }
        if (check) {
            print(outline(experiment), () -> ExperimentText.plan(experiment));
            return Exit.DONE;
        }
        ExperimentReport report;
        try (PgsoakApplication application = PgsoakApplication.start(config, Exit.onSignal())) {
            report = new ExperimentRunner(experiment, application.context(), fresh).execute(application::awaitHttp);
        }
        String text = posting.post(ExperimentText.document(report), "\n" + ExperimentText.render(report), dataDir);
        print(report, () -> text);
        return Exit.of(report);
    }

    /** Checks all that can be checked without a server. */
    static Experiment read(Config config, String fileName) throws InterruptedException {
        Experiment experiment = Experiment.read(config, fileName);
        Preflight.checkWorkloads(experiment);
        return experiment;
    }

    private static Outline outline(Experiment experiment) {
        List<Outline.Line> lines = experiment.plan().outline().stream()
                .map(step -> new Outline.Line(
                        step.variant().label(),
                        step.repeat(),
                        step.start(),
                        step.length().map(Duration::toSeconds).orElse(null),
                        step.variant().keys()))
                .toList();
        boolean known = lines.stream().allMatch(line -> line.seconds != null);
        return new Outline(
                experiment.name(),
                experiment.kind(),
                known
                        ? lines.stream()
                                .mapToLong(line -> requireNonNull(line.seconds))
                                .sum()
                        : null,
                lines);
    }
}
