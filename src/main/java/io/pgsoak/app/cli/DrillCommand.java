package io.pgsoak.app.cli;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.app.Console;
import io.pgsoak.app.Defaults;
import io.pgsoak.app.Exit;
import io.pgsoak.config.Config;
import io.pgsoak.config.ConfigTree;
import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.experiment.drill.Drill;
import io.pgsoak.experiment.drill.DrillListing;
import io.pgsoak.experiment.drill.DrillLoad;
import io.pgsoak.experiment.drill.DrillProgress;
import io.pgsoak.experiment.drill.DrillResult;
import io.pgsoak.experiment.drill.DrillRunner;
import io.pgsoak.experiment.drill.DrillSelection;
import io.pgsoak.experiment.drill.DrillSetup;
import io.pgsoak.experiment.drill.Scorecard;
import io.pgsoak.experiment.drill.ScorecardText;
import io.pgsoak.load.Workloads;
import io.pgsoak.model.Format;
import io.pgsoak.model.Labelled;
import io.pgsoak.model.SoakException;
import io.pgsoak.os.FileErrors;
import io.pgsoak.run.control.StopSignal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code pgsoak drill}. */
@Command(
        name = "drill",
        header = "Cause a fault on purpose, and score the diagnosis.",
        description =
                "Runs a short soak on a throw-away private server, causes the fault for real, waits for the alert, lifts the fault, and waits for the alert to resolve. The detectors are not told. A drill takes about two minutes.",
        footer = {
            "%nExamples:",
            "  pgsoak drill held-snapshot",
            "  pgsoak drill all --seeds 3 --jobs 6 --markdown scorecard.md"
        })
final class DrillCommand implements Callable<Integer> {
    private static final int MAX_SEEDS = 100;
    private static final int MAX_JOBS = 16;
    private static final long MAX_SEED = 1_000_000_000;

    @Parameters(arity = "0..*", paramLabel = "NAME", description = "A drill, or all, faults or controls.")
    private List<String> names = new ArrayList<>();

    @Option(names = "--list", order = 1, description = "Explain the drills, and run none.")
    private boolean list;

    @Option(
            names = "--load",
            paramLabel = "LOAD",
            split = ",",
            order = 2,
            description = "tpcc (the default), pgbench to only watch the real pgbench, or tpcc,pgbench for both.")
    private List<String> loads = new ArrayList<>();

    @Option(
            names = "--seed",
            paramLabel = "S",
            order = 3,
            description = "The first seed, which varies the load and the moment of the fault. Default: 1.")
    private long seed = 1;

    @Option(
            names = "--seeds",
            paramLabel = "N",
            order = 4,
            description = "Run each drill with this many seeds, up to 100. Default: 1.")
    private int seeds = 1;

    @Option(
            names = "--jobs",
            paramLabel = "N",
            order = 5,
            description =
                    "Light drills to run side by side, up to 16; three for each processor is about right. Default: 1.")
    private int jobs = 1;

    @Option(
            names = "--markdown",
            paramLabel = "FILE",
            order = 6,
            description = "Also write the scorecard to this file.")
    private @Nullable Path markdown;

    @Option(
            names = "--url",
            paramLabel = "URL",
            order = 7,
            description = "Your own server, in place of a private one. Needs --disturb-my-server.")
    private @Nullable String url;

    @Option(
            names = "--disturb-my-server",
            order = 8,
            description = "Allow faults on that server. Some hold back vacuum in its whole database for minutes.")
    private boolean disturb;

    @Spec
    @SuppressWarnings("NullAway.Init")
    private CommandSpec command;

    @Mixin
    private CommonOptions common = new CommonOptions();

    @Override
    public Integer call() throws InterruptedException {
        if (list) {
            common.print(
                    DrillListing.all(),
                    () -> DrillListing.table().text()
                            + "\n+ may also run on your own server, with --url and --disturb-my-server.\n");
            return Exit.DONE;
        }
        if (names.isEmpty()) {
            throw SoakException.badInput(
                    "Name a drill.", "Try 'pgsoak drill held-snapshot'. 'pgsoak drill --list' explains them all.");
        }
        requireWithin("--seed", seed, 0, MAX_SEED);
        requireWithin("--seeds", seeds, 1, MAX_SEEDS);
        requireWithin("--jobs", jobs, 1, MAX_JOBS);
        DrillSetup setup = setup();
        List<Drill> drills = DrillSelection.of(names, sources(), isOnUsersServer(setup.given()));
        requireWritable();
        boolean single = drills.size() == 1 && seeds == 1;
        boolean json = command.commandLine().getParseResult().matchedOptionValue("--json", false);
        DrillProgress drillProgress = new DrillProgress(
                single && !json ? line -> Console.INSTANCE.result(line + "\n") : System.err::println, single);
        Scorecard card;
        try {
            card = new DrillRunner(
                            setup,
                            drills,
                            LongStream.range(seed, seed + seeds).boxed().toList(),
                            jobs,
                            Exit.onSignal(),
                            drillProgress)
                    .run();
        } catch (StopSignal.Stopped e) {
            throw SoakException.unable("Stopped before the drills were done.", "Their faults have been lifted.");
        }
        common.print(card, () -> "\n" + text(card, single, setup));
        write(card);
        return card.totals().notRun() > 0 ? Exit.UNABLE : card.passed() ? Exit.DONE : Exit.BAD_ANSWER;
    }

    private DrillSetup setup() {
        Function<Map<String, String>, Config> configure = keys -> {
            Map<String, String> flags = new HashMap<>(keys);
            if (url != null) {
                flags.put("target.url", url);
            }
            return common.load(null, flags);
        };
        Config defaults = new Config(new ConfigTree(Defaults.tree(), Map.of()).merged(), Map.of());
        Workloads.of(defaults);
        if (!configure
                .apply(Map.of())
                .masked()
                .get("workload")
                .equals(defaults.masked().get("workload"))) {
            throw SoakException.badInput(
                    "A drill chooses its own load, so the workload keys cannot be set.", "Use --load and --seed.");
        }
        // Unless the user has set one, the window is the least default, which a run this short gets.
        return new DrillSetup(
                configure,
                configure.apply(Map.of("workload.duration", "1m")).alerts().window());
    }

    private boolean isOnUsersServer(Config config) {
        ConnectionString target = config.target().url();
        if (target != null && !disturb) {
            throw SoakException.badInput(
                    "A drill causes real faults, and " + target.place() + " is not pgsoak's own server.",
                    "Leave out the URL to use a private server, or add --disturb-my-server.");
        }
        if (target == null && disturb) {
            throw SoakException.badInput(
                    "--disturb-my-server names no server.", "Add --url, or leave it out to use a private server.");
        }
        if (target != null && jobs > 1) {
            throw SoakException.badInput("Drills on one server would see each other's faults.", "Leave out --jobs.");
        }
        return target != null;
    }

    private List<DrillLoad.Source> sources() {
        return loads.isEmpty()
                ? List.of(DrillLoad.Source.TPCC)
                : loads.stream()
                        .map(load -> Labelled.find(DrillLoad.Source.class, load)
                                .orElseThrow(() -> SoakException.badInput(
                                        "Unknown load " + Format.quote(load) + ".",
                                        "Give --load tpcc, pgbench or both.")))
                        .toList();
    }

    /** Found out now, and not after half an hour of drills. */
    private void requireWritable() {
        if (markdown != null) {
            Path file = markdown.toAbsolutePath();
            Path parent = requireNonNullElse(file.getParent(), file);
            if (Files.isDirectory(file)
                    || !Files.isDirectory(parent)
                    || !Files.isWritable(Files.exists(file) ? file : parent)) {
                throw SoakException.badInput(
                        "Cannot write the scorecard to " + file + ".",
                        "Give --markdown a file in a directory that this user may write to.");
            }
        }
    }

    private void write(Scorecard card) {
        if (markdown != null) {
            try {
                Files.writeString(markdown, ScorecardText.markdown(card));
            } catch (IOException e) {
                throw SoakException.unable(
                        "Cannot write the scorecard to " + markdown + ": " + FileErrors.reason(e) + ".",
                        "Check the free space.");
            }
        }
    }

    private static String text(Scorecard card, boolean single, DrillSetup setup) {
        DrillResult first = card.drills().get(0);
        return single
                ? Format.oneLine(first.describe()) + "\nIts history: pgsoak report --data-dir "
                        + Format.shellWord(first.dataDir()) + "\n"
                : ScorecardText.text(card) + "Their histories: pgsoak report --data-dir "
                        + Format.shellWord(setup.directory().toString()) + "/DRILL-LOAD-SEED\n";
    }

    private static void requireWithin(String option, long value, long least, long most) {
        if (value < least || value > most) {
            throw SoakException.badInput(
                    option + " is " + value + ".", "Give a number from " + least + " to " + most + ".");
        }
    }
}
