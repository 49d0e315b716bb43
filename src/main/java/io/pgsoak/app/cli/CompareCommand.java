package io.pgsoak.app.cli;

import io.pgsoak.app.Exit;
import io.pgsoak.model.Format;
import io.pgsoak.model.Labelled;
import io.pgsoak.model.Secrets;
import io.pgsoak.model.SoakException;
import io.pgsoak.os.FileErrors;
import io.pgsoak.report.compare.CompareOptions;
import io.pgsoak.report.compare.ComparedRun;
import io.pgsoak.report.compare.Comparer;
import io.pgsoak.report.compare.Comparison;
import io.pgsoak.report.compare.ComparisonGroups;
import io.pgsoak.report.compare.Side;
import io.pgsoak.report.export.ExportReader;
import io.pgsoak.report.page.ComparisonPage;
import io.pgsoak.report.text.Axis;
import io.pgsoak.report.text.ComparisonDocument;
import io.pgsoak.report.text.ComparisonText;
import io.pgsoak.run.datadir.DataDir;
import io.pgsoak.store.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code pgsoak compare}. */
@Command(
        name = "compare",
        header = "Put runs side by side, relative to the first.",
        description = "One run a side cannot show the noise between runs. Make three of each, in turns.",
        footer = {
            "%nExamples:",
            "  pgsoak compare 20260131-093000 latest",
            "  pgsoak compare before=A,B,C after=D,E,F --max-regression 5%%",
            "  pgsoak compare master=A,B,C patched=D,E,F --ascii mail.txt",
            "  pgsoak compare here=latest there=./exported --price 0.34 --price 0.68"
        })
final class CompareCommand extends HistoryCommand {
    @Parameters(
            arity = "0..*",
            paramLabel = "RUN",
            description = "2 to 8 sides. A side is an id, 'latest' or an exported directory, or several repeats with"
                    + " commas between them. LABEL= before it names it. Default: the label that its runs share.")
    private List<String> arguments = new ArrayList<>();

    @Option(
            names = "--max-regression",
            paramLabel = "LIMIT",
            order = 1,
            description = "Exit with 1 on a detectable loss of more than this, such as 5%%: in throughput and, at a"
                    + " fixed rate, in p99. One such as wal=10%% is for that measure. Repeatable.")
    private List<String> limits = new ArrayList<>();

    @Option(
            names = "--price",
            paramLabel = "DOLLARS",
            order = 2,
            description = "What an hour costs; once for each side. Default: the runs' target.pricePerHour.")
    private List<String> prices = new ArrayList<>();

    @Option(
            names = "--axis",
            paramLabel = "AXIS",
            order = 3,
            description = "Overlay the runs on time or on transactions. Default: time.")
    private String axisName = Axis.TIME.label();

    @Option(
            names = "--html",
            paramLabel = "FILE",
            order = 4,
            description = "Also write the comparison with its charts, as one file that needs no network.")
    private @Nullable String html;

    @Option(
            names = "--anonymize",
            order = 5,
            description = "Replace names, addresses, notes and statements in all that is printed and written.")
    private boolean anonymize;

    @Mixin
    private PostingOptions posting = new PostingOptions();

    private final ExportReader exports = new ExportReader();

    @Override
    int execute(DataDir dataDir, Optional<Store> store) {
        Axis axis = Labelled.find(Axis.class, axisName)
                .orElseThrow(() -> SoakException.badInput(
                        "--axis cannot be " + Format.quote(axisName) + ".", "It must be time or transactions."));
        CompareOptions options = CompareOptions.parse(limits, prices);
        List<Side> sides = ComparisonGroups.sides(
                arguments,
                name -> store.flatMap(opened -> opened.read(name, ComparedRun::of))
                        .or(() -> Optional.of(exported(name, dataDir))),
                !anonymize);
        Comparison plain = Comparer.compare(sides, options);
        Comparison comparison = anonymize ? ComparisonPage.anonymous(plain) : plain;
        if (html != null) {
            OutputFile.html(html, dataDir).write(ComparisonPage.html(comparison));
        }
        String text = posting.post(ComparisonDocument.of(comparison), ComparisonText.render(comparison, axis), dataDir);
        print(comparison, () -> text);
        return comparison.regression() ? Exit.BAD_ANSWER : Exit.DONE;
    }

    private ComparedRun exported(String name, DataDir dataDir) {
        Path path = Path.of(name);
        if (Files.notExists(path)) {
            throw name.contains("/")
                    ? SoakException.badInput(
                            "There is no directory " + Format.quote(Secrets.mask(name)) + ".",
                            "Name one that 'pgsoak export' wrote, by a path without a comma.")
                    : noSuchRun(name, dataDir);
        }
        try {
            return exports.read(path);
        } catch (IOException e) {
            throw SoakException.badInput(
                    "Cannot read the export " + Format.quote(Secrets.mask(name)) + ": " + FileErrors.reason(e) + ".",
                    "Check the path, and who may read it.");
        }
    }
}
