package io.pgsoak.app.cli;

import io.pgsoak.app.Console;
import io.pgsoak.app.Exit;
import io.pgsoak.config.Config;
import io.pgsoak.model.Format;
import io.pgsoak.model.Secrets;
import io.pgsoak.model.SoakException;
import io.pgsoak.os.FileErrors;
import io.pgsoak.report.analyze.Analysis;
import io.pgsoak.report.analyze.AnalysisText;
import io.pgsoak.report.analyze.Analyzer;
import io.pgsoak.report.analyze.ResultFileReader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code pgsoak analyze}. */
@Command(
        name = "analyze",
        header = "Judge the results that another tool recorded.",
        description =
                "Reads the output of pgbench, BenchmarkSQL, BenchBase, sysbench, HammerDB or db_bench, or any table of times and rates, and judges its throughput, latency, lag and failures. The format is recognised by content.",
        footer = {
            "%nExamples:",
            "  pgbench -P 1 -T 3600 2>&1 | pgsoak analyze -",
            "  pgsoak analyze pgbench_log.4242*",
            "  pgsoak analyze export.csv --rate-column commits --set limits.minTps=2000"
        })
final class AnalyzeCommand implements Callable<Integer> {
    private static final String STANDARD_INPUT = "-";
    private static final int MAX_FILES = 4096;

    @Parameters(
            arity = "1..*",
            paramLabel = "FILE",
            description = "Plain or gzipped; - is standard input. Several are summed as the threads of one run.")
    private List<String> files = new ArrayList<>();

    @Option(
            names = "--config",
            paramLabel = "FILE",
            order = 10,
            description = "A YAML file like config.yml, for its alerts and limits.")
    private @Nullable String config;

    @Mixin
    private HintOptions hints = new HintOptions();

    @Mixin
    private CommonOptions common = new CommonOptions();

    @Override
    public Integer call() {
        // Wrong settings are refused before a long file is read.
        Config checked = common.load(config, Map.of());
        if (files.size() > MAX_FILES) {
            throw SoakException.badInput("There are more than " + Format.count(MAX_FILES, "file") + ".", "Give fewer.");
        }
        ResultFileReader fileReader = new ResultFileReader(hints.hints(), note -> Console.INSTANCE.error(note, ""));
        Set<Object> seen = new HashSet<>();
        files.forEach(file -> read(file, fileReader, seen));
        Analysis analysis = Analyzer.analyze(fileReader.recording(), checked::lasting);
        common.print(analysis, () -> AnalysisText.render(analysis));
        return analysis.fails() ? Exit.BAD_ANSWER : Exit.DONE;
    }

    private static void read(String file, ResultFileReader fileReader, Set<Object> seen) {
        boolean standard = file.equals(STANDARD_INPUT);
        String name = standard ? "Standard input" : Format.oneLine(Secrets.mask(file));
        try (InputStream in = standard ? System.in : Files.newInputStream(Path.of(file))) {
            if (!seen.add(
                    standard
                            ? file
                            : Files.isRegularFile(Path.of(file)) ? Path.of(file).toRealPath() : Path.of(file))) {
                throw SoakException.badInput(name + " is given twice.", "Several files are summed, so give each once.");
            }
            fileReader.read(name, in);
        } catch (IOException e) {
            throw SoakException.badInput("Cannot read " + name + ": " + FileErrors.reason(e) + ".", "Check the path.");
        }
    }
}
