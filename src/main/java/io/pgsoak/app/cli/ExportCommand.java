package io.pgsoak.app.cli;

import io.pgsoak.app.Exit;
import io.pgsoak.history.RunHistory;
import io.pgsoak.model.Format;
import io.pgsoak.model.Labelled;
import io.pgsoak.model.Run;
import io.pgsoak.model.SoakException;
import io.pgsoak.os.FileErrors;
import io.pgsoak.report.export.Exporter;
import io.pgsoak.report.export.RowLength;
import io.pgsoak.report.export.TableFormat;
import io.pgsoak.run.control.StopSignal;
import io.pgsoak.run.datadir.DataDir;
import io.pgsoak.store.Store;
import java.io.IOException;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code pgsoak export}. */
@Command(
        name = "export",
        header = "Write all that a run recorded as CSV, JSON and HdrHistogram logs.",
        description = "It works while the run goes on, and overwrites nothing. 'pgsoak compare' takes the directory.",
        footer = {"%nExamples:", "  pgsoak export --out soak", "  pgsoak export --out month --step 1h --format csv"})
final class ExportCommand extends HistoryCommand {
    @Parameters(arity = "0..1", paramLabel = "RUN", description = "An id from 'pgsoak runs'. Default: the latest.")
    private String id = Store.LATEST;

    @Option(names = "--out", required = true, paramLabel = "DIR", order = 1, description = "A new or empty directory.")
    private String out = "";

    @Option(
            names = "--step",
            paramLabel = "TIME",
            order = 2,
            description = "The time that a row of a series stands for, such as 1m. Default: the finest that is left.")
    private @Nullable String step;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            order = 3,
            description = "Write the tables only as csv, or only as json. Default: both.")
    private @Nullable String format;

    @Override
    int execute(DataDir dataDir, Optional<Store> store) {
        if (out.isBlank()) {
            throw SoakException.badInput("--out is empty.", "Give it a new or an empty directory.");
        }
        StopSignal stop = Exit.onSignal();
        Exporter exporter = new Exporter(step == null ? RowLength.FINEST : RowLength.parse(step), formats(), () -> {
            if (stop.isRequested()) {
                throw SoakException.unable("Stopped before the export was done.", "Nothing of it is left.");
            }
        });
        Exporter.Result result = store.flatMap(opened -> opened.read(id, history -> write(exporter, history)))
                .orElseThrow(() -> noSuchRun(id, dataDir));
        print(
                result,
                () -> "Exported run " + result.run() + (result.state() == Run.State.RUNNING ? " so far" : "") + " to "
                        + Format.oneLine(result.directory()) + ": "
                        + Format.count(result.files().size(), "file") + ", " + Format.bytes((double) result.bytes())
                        + ".\n");
        warnIfOrphaned(result.run(), result.state(), dataDir, store);
        return Exit.DONE;
    }

    private Set<TableFormat> formats() {
        String name = format;
        if (name == null) {
            return EnumSet.allOf(TableFormat.class);
        }
        return EnumSet.of(Labelled.find(TableFormat.class, name)
                .orElseThrow(() -> SoakException.badInput(
                        "--format cannot be " + Format.quote(name) + ".", "It must be csv or json.")));
    }

    private Exporter.Result write(Exporter exporter, RunHistory history) {
        Path directory = Path.of(out).toAbsolutePath();
        try {
            return exporter.write(history, directory);
        } catch (IOException e) {
            throw SoakException.unable(
                    "Cannot write the export to " + directory + ": " + FileErrors.reason(e) + ".",
                    "Give --out a place with room that this user may write to. --step and --format make it smaller.");
        }
    }
}
