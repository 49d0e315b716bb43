package io.pgsoak.app.cli;

import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Doubles;
import io.pgsoak.app.DropwizardConfig;
import io.pgsoak.app.Exit;
import io.pgsoak.app.ProgressReporter;
import io.pgsoak.capture.Capture;
import io.pgsoak.config.Config;
import io.pgsoak.config.Durations;
import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import io.pgsoak.model.SourceFigures;
import io.pgsoak.run.control.StopSignal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code pgsoak capture}. */
@Command(
        name = "capture",
        header = "Watch a database, and write a twin workload of it.",
        description =
                "It only reads. The folder has the schema, a set-up that makes up data of the same shape, and scripts that write as the application does, but no row or literal of the source's. The role should have pg_monitor and SELECT on the tables, and the database pg_stat_statements. Ctrl-C ends the watching early.",
        footer = {
            "%nExample:",
            "  pgsoak capture --url postgres://monitor@prod/shop --duration 10m --out shop",
            "  pgsoak run shop/config.yml --url postgres://me@bench/test --duration 3d"
        })
final class CaptureCommand implements Callable<Integer> {
    private static final double MIN_SCALE = 0.000_001;
    private static final Duration LONGEST = Duration.ofDays(7);

    @Option(
            names = "--url",
            required = true,
            paramLabel = "URL",
            order = 1,
            description = "The database to watch, or a PgBouncer before it.")
    private String url = "";

    @Option(
            names = "--out",
            required = true,
            paramLabel = "DIR",
            order = 2,
            description = "The folder to write. It must be new or empty.")
    private String out = "";

    @Option(
            names = "--duration",
            paramLabel = "TIME",
            order = 3,
            description = "How long to watch, up to 7d. It should span a few checkpoints. Default: 10m.")
    private String duration = "10m";

    @Option(
            names = "--scale",
            paramLabel = "SHARE",
            order = 4,
            description = "The share of the source's rows that the twin gets, such as 0.1 or 10%%. Default: 1.")
    private String scale = "1";

    @Mixin
    private CommonOptions common = new CommonOptions();

    @Override
    public Integer call() throws InterruptedException {
        Config config = common.load(null, Map.of("target.url", url));
        ConnectionString address = config.target().url();
        if (address == null || out.isBlank()) {
            throw SoakException.badInput(
                    (address == null ? "--url" : "--out") + " is empty.", "See 'pgsoak capture --help'.");
        }
        Capture capture = new Capture(address, duration(), Path.of(out), scale());
        StopSignal stop = Exit.onSignal();
        new DropwizardConfig(config).startLogging();
        ProgressReporter progress = new ProgressReporter();
        Capture.Written written =
                capture.run(stop::isRequested, done -> progress.show("Watching " + address.place(), done));
        common.print(written, () -> text(written));
        return Exit.DONE;
    }

    private static String text(Capture.Written written) {
        List<SourceFigures.Statement> others = written.source().notReproduced();
        Path folder = Path.of(written.folder());
        return "Captured " + Format.count(written.tables(), "table") + " and "
                + Format.count(written.scripts(), "script") + ", at " + Format.number(written.rate()) + " a second, in "
                + Format.seconds(written.seconds()) + ".\n"
                + (written.noStatements() == null
                        ? ""
                        : "The scripts are plain writes that follow from the tables' counters, since "
                                + written.noStatements() + ".\n")
                + (others.isEmpty() || written.noStatements() != null
                        ? ""
                        : "The twin does not run " + Format.count(others.size(), "statement") + ", with "
                                + Format.percent(others.stream()
                                        .mapToDouble(SourceFigures.Statement::share)
                                        .sum()) + " of the writes."
                                + (others.stream().anyMatch(SourceFigures.Statement::standIn)
                                        ? " Plain statements write their rows.\n"
                                        : "\n"))
                + Format.oneLine(folder.resolve("README.md").toString())
                + " says what was measured, and what was guessed. To run the twin:\n\n  pgsoak run "
                + Format.shellWord(folder.resolve("config.yml").toString()) + " --duration 1h\n";
    }

    private Duration duration() {
        return Durations.parse(duration)
                .filter(time -> time.toSeconds() >= 1 && time.compareTo(LONGEST) <= 0)
                .orElseThrow(() -> SoakException.badInput(
                        "--duration cannot be " + Format.quote(duration) + ".",
                        "It must be a duration with its unit (such as 90s or 10m), from 1s to 7d."));
    }

    private double scale() {
        double share = requireNonNullElse(Doubles.tryParse(scale.replaceFirst("%$", "e-2")), Double.NaN);
        if (!(share >= MIN_SCALE && share <= 1)) {
            throw SoakException.badInput(
                    "--scale cannot be " + Format.quote(scale) + ".",
                    "It must be a share (such as 0.1 or 10%), from 0.000001 to 1.");
        }
        return share;
    }
}
