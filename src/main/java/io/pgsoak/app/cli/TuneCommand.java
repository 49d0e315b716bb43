package io.pgsoak.app.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pgsoak.app.Defaults;
import io.pgsoak.app.Exit;
import io.pgsoak.app.PgsoakApplication;
import io.pgsoak.config.Config;
import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.experiment.Experiment;
import io.pgsoak.experiment.ExperimentReport;
import io.pgsoak.experiment.ExperimentRunner;
import io.pgsoak.experiment.ExperimentText;
import io.pgsoak.experiment.Preflight;
import io.pgsoak.experiment.TuningSql;
import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import io.pgsoak.postgres.Database;
import io.pgsoak.run.datadir.DataDir;
import io.pgsoak.run.schedule.UndoLog;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code pgsoak tune}. */
@Command(
        name = "tune",
        header = "Find the least change of settings with which the load is kept up, and prove it.",
        description =
                "Runs the load as it is, tries what the model of autovacuum proposes on fresh copies of the data, drops what was not needed, and confirms the rest. --duration is for each trial. With --url it only reads that server's settings, and works on a private server like it. After an interruption, the same command goes on where it was.",
        footer = {
            "%nExamples:",
            "  pgsoak tune twin/config.yml --out fix.sql",
            "  pgsoak tune run.yml --url postgres://me@db1/test --duration 15m --out fix.sql"
        })
final class TuneCommand extends SoakCommand {
    private static final Logger LOG = LoggerFactory.getLogger(TuneCommand.class);
    private static final int MAX_TRIALS = 20;

    @Option(
            names = "--out",
            paramLabel = "FILE",
            order = 10,
            description =
                    "Where to write the SQL that applies the changes. What takes them back goes beside it, as NAME.undo.sql.")
    private @Nullable String out;

    @Option(
            names = "--trials",
            paramLabel = "N",
            order = 11,
            description = "How many sets of changes to try at most. Default: 5.")
    private int trials = 5;

    @Option(
            names = "--disturb-my-server",
            order = 12,
            description = "Run the trials on the server of --url. Each changes it, and puts it back.")
    private boolean disturb;

    @Option(names = "--fresh", order = 13, description = "Begin anew, though a tuning of this file is unfinished.")
    private boolean fresh;

    @Mixin
    private PostingOptions posting = new PostingOptions();

    @Override
    protected ObjectNode defaults() {
        return Defaults.ofExperiment();
    }

    @Override
    protected int execute(Config config) throws InterruptedException {
        if (trials < 1 || trials > MAX_TRIALS) {
            throw SoakException.badInput(
                    "--trials cannot be " + trials + ".", "Give a number from 1 to " + MAX_TRIALS + ".");
        }
        if (disturb && config.target().url() == null) {
            throw SoakException.badInput(
                    "--disturb-my-server names no server.", "Add --url, or leave it out to use a private server.");
        }
        DataDir dataDir = new DataDir(config.dataDir());
        List<String> names = out == null ? List.of() : List.of(out, out.replaceFirst("(?i)(\\.sql)?\\z", ".undo.sql"));
        List<OutputFile> files =
                names.stream().map(name -> OutputFile.tuning(name, dataDir)).toList();
        posting.check(dataDir);
        Experiment.checkTuning(config);
        ExperimentReport report;
        try (PgsoakApplication application = PgsoakApplication.start(config, Exit.onSignal())) {
            ConnectionString url = config.target().url();
            if (url != null) {
                // What a trial had changed when pgsoak was killed must not be read as the server's own.
                new UndoLog(dataDir.undos(), new Database(url), config.target())
                        .attemptAll()
                        .forEach(undo -> LOG.warn(undo.text()));
            }
            Experiment experiment = Experiment.tuning(config, fileName(), trials, disturb);
            Preflight.checkWorkloads(experiment);
            if (url != null && !disturb) {
                LOG.info(
                        "The trials run on a private server with the settings of {}, which is left as it is.",
                        url.place());
            }
            report = new ExperimentRunner(experiment, application.context(), fresh).execute(application::awaitHttp);
            if (!files.isEmpty() && report.state() == ExperimentReport.State.FINISHED) {
                TuningSql sql = TuningSql.of(experiment, report);
                files.get(1)
                        .setAside()
                        .ifPresent(kept -> LOG.info(
                                "What takes an earlier fix back is now in {}.", Format.oneLine(kept.toString())));
                files.get(1).write(sql.undo());
                files.get(0).write(sql.apply());
                LOG.info(
                        "The SQL is in {}, and what takes it back in {}.",
                        Format.oneLine(names.get(0)),
                        Format.oneLine(names.get(1)));
            }
        }
        String text = posting.post(ExperimentText.document(report), "\n" + ExperimentText.render(report), dataDir);
        print(report, () -> text);
        return Exit.of(report);
    }
}
