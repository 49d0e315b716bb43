package io.pgsoak.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import io.pgsoak.app.Console;
import io.pgsoak.app.DropwizardConfig;
import io.pgsoak.app.Exit;
import io.pgsoak.model.Format;
import io.pgsoak.model.Secrets;
import io.pgsoak.model.SoakException;
import io.pgsoak.model.Spelling;
import io.pgsoak.run.control.StopSignal;
import java.io.PrintWriter;
import java.nio.file.InvalidPathException;
import java.util.Collection;
import java.util.Locale;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/**
 * The entry point. picocli stands in front of Dropwizard, so that only the commands that need the framework wait for
 * it.
 */
@Command(
        name = "pgsoak",
        description = "Tells whether a PostgreSQL server can keep up a write load.",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        versionProvider = Main.Version.class,
        sortOptions = false,
        abbreviateSynopsis = true,
        usageHelpWidth = 100,
        exitCodeListHeading = "%nExit status:%n",
        exitCodeList = {
            "0:Done; the verdict, if any, is sustainable or inconclusive",
            "1:Done, and the answer is bad: unsustainable, inconsistent data, a regression or a missed drill",
            "2:Wrong usage, configuration or input file; nothing was changed",
            "3:The work could not be done"
        },
        subcommands = {
            RunCommand.class,
            ServerCommand.class,
            DriverCommand.class,
            CaptureCommand.class,
            CheckCommand.class,
            DoctorCommand.class,
            LoadCommand.class,
            VerifyCommand.class,
            DropCommand.class,
            StartCommand.class,
            ControlCommand.Stop.class,
            ControlCommand.Pause.class,
            ControlCommand.Resume.class,
            ControlCommand.Rate.class,
            ControlCommand.Note.class,
            RunsCommand.class,
            ReportCommand.class,
            ProjectCommand.class,
            CompareCommand.class,
            ExportCommand.class,
            DeleteCommand.class,
            MoveCommand.class,
            AnalyzeCommand.class,
            DrillCommand.class,
            ExperimentCommand.class,
            TuneCommand.class,
            CommandLine.HelpCommand.class
        })
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        Locale.setDefault(Locale.ROOT);
        // Taken first: the console then sends all that anything else prints to standard error.
        PrintWriter out = new PrintWriter(Console.INSTANCE.out(), true, UTF_8);
        CommandLine line = commandLine()
                .setOut(out)
                .setParameterExceptionHandler((error, unused) -> failed(wrongUsage(error)))
                .setExecutionExceptionHandler((error, command, unused) -> failed(error));
        int status = Exit.UNABLE;
        try {
            status = line.execute(arguments.length == 0 ? new String[] {"--help"} : arguments);
            status = arguments.length == 0 ? Exit.BAD_INPUT : status;
        } catch (Error e) {
            status = failed(e);
        } finally {
            out.flush();
            Exit.with(status);
        }
    }

    static CommandLine commandLine() {
        return new CommandLine(new Main()).setExpandAtFiles(false).setOverwrittenOptionsAllowed(true);
    }

    static SoakException wrongUsage(ParameterException error) {
        CommandLine command = error.getCommandLine();
        String hint = "See '" + command.getCommandSpec().qualifiedName() + " --help'.";
        String problem = String.valueOf(error.getMessage());
        if (error instanceof UnmatchedArgumentException unmatched
                && !unmatched.getUnmatched().isEmpty()) {
            // Only the first word: the next may be the value of a mistyped --password.
            String word = unmatched.getUnmatched().get(0);
            Collection<String> known = unmatched.isUnknownOption()
                    ? command.getCommandSpec().optionsMap().keySet()
                    : command.getSubcommands().keySet();
            String shown = unmatched.isUnknownOption() ? word.replaceFirst("(?s)=.*", "") : word;
            problem = (unmatched.isUnknownOption()
                            ? "Unknown option "
                            : known.isEmpty() ? "Unexpected argument " : "Unknown command ")
                    + Format.quote(Secrets.mask(shown));
            if (!unmatched.isUnknownOption() && known.contains("run") && shown.matches("(?s).*[./].*")) {
                hint = "A file comes after a command, as in 'pgsoak run FILE'. " + hint;
            } else if (!known.isEmpty()) {
                hint = "Did you mean " + Spelling.nearest(shown, known) + "? " + hint;
            }
        }
        return SoakException.badInput(Secrets.mask(problem) + ".", hint);
    }

    private static int failed(Throwable error) {
        DropwizardConfig.flushLog();
        if (error instanceof SoakException known) {
            Console.INSTANCE.error(known.problem(), known.hint());
            return known.kind() == SoakException.Kind.BAD_INPUT ? Exit.BAD_INPUT : Exit.UNABLE;
        }
        if (error instanceof StopSignal.Stopped) {
            Console.INSTANCE.error(
                    "Stopped before the work was done.",
                    "Run the command again; a load that was interrupted starts afresh.");
        } else if (error instanceof InvalidPathException path) {
            Console.INSTANCE.error(
                    Format.quote(path.getInput()) + " is not a path that this locale can express.",
                    "Run with a UTF-8 locale, such as LANG=C.UTF-8.");
            return Exit.BAD_INPUT;
        } else {
            Console.INSTANCE.error("This is a bug in pgsoak.", "Please report it with the lines below.");
            System.err.print(Secrets.mask(Throwables.getStackTraceAsString(error)));
        }
        return Exit.UNABLE;
    }

    /** Answers {@code --version}. */
    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {
                "pgsoak " + requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "(not packaged)")
            };
        }
    }
}
