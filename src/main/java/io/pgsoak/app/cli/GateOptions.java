package io.pgsoak.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import com.google.common.collect.Comparators;
import io.pgsoak.app.Console;
import io.pgsoak.app.Exit;
import io.pgsoak.diagnosis.verdict.LimitResult;
import io.pgsoak.diagnosis.verdict.Verdict;
import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import io.pgsoak.os.FileErrors;
import io.pgsoak.report.Summary;
import io.pgsoak.report.export.JUnitReport;
import io.pgsoak.report.export.JUnitReport.FailUnknown;
import io.pgsoak.run.datadir.DataDir;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options by which a run's verdict gates CI, and the exit status and the JUnit file that they lead to. */
final class GateOptions {
    private static final int START_BYTES = 256;
    private static final String HINT = "Give --junit a file in a directory that this user may write to.";

    @Option(
            names = "--junit",
            paramLabel = "FILE",
            order = 15,
            description = "Also write JUnit XML, with a test case for each check and each limit.")
    private @Nullable String junit;

    private FailUnknown failUnknown = FailUnknown.NONE;

    @Option(
            names = "--fail-on",
            paramLabel = "WHAT",
            order = 14,
            description =
                    "Also exit with 1 on: inconclusive, for that verdict, which every run under 30m has at best; or unchecked-limit, for a limit that could not be measured.")
    void failOn(String what) {
        FailUnknown asked = switch (what) {
            case "inconclusive" -> FailUnknown.ALL;
            case "unchecked-limit" -> FailUnknown.LIMITS;
            default ->
                throw new ParameterException(
                        command.commandLine(),
                        "--fail-on takes inconclusive or unchecked-limit, and not " + Format.quote(what));
        };
        failUnknown = Comparators.max(failUnknown, asked);
    }

    @Spec(Spec.Target.MIXEE)
    @SuppressWarnings("NullAway.Init") // picocli sets it.
    private CommandSpec command;

    /** For an option of the command with which there is no verdict. */
    void refuseWith(String option) {
        if (junit != null || failUnknown != FailUnknown.NONE) {
            throw SoakException.badInput(
                    option + " gives no verdict for --junit or --fail-on.", "Ask for one at a time.");
        }
    }

    /** Replaces an earlier JUnit file with one that has an error, which stays however the work fails, also by a kill. */
    void begin(DataDir dataDir) {
        if (junit == null) {
            return;
        }
        Path file = Path.of(junit).toAbsolutePath().normalize();
        try {
            if (!isReplaceable(file) || (file.startsWith(dataDir.path()) && !junit.endsWith(".xml"))) {
                throw SoakException.badInput(
                        Format.quote(junit) + " is not a JUnit file, and is left as it is.",
                        "Give --junit another name, such as junit.xml.");
            }
            // What is sent to a pipe cannot be taken back, so that is only opened when there is a result.
            if (!isStream(file)) {
                Files.writeString(file, JUnitReport.notDone("pgsoak has not come to a verdict. Its log says why."));
            }
        } catch (IOException e) {
            throw SoakException.badInput(cannotWrite(junit, e), HINT);
        }
    }

    /** Writes the JUnit file, says what the verdict alone does not, and returns the exit status. */
    int finish(Summary summary) {
        int status = Exit.of(summary);
        if (junit != null) {
            String notDone = status == Exit.UNABLE
                    ? ("The run could not be done as planned. " + Strings.nullToEmpty(summary.remark())).strip()
                    : null;
            try {
                Files.writeString(Path.of(junit), JUnitReport.of(summary, failUnknown, notDone));
            } catch (IOException e) {
                throw SoakException.unable(cannotWrite(junit, e), HINT);
            }
        }
        if (status != Exit.DONE) {
            return status;
        }
        if (failUnknown == FailUnknown.ALL && summary.verdict() == Verdict.Answer.INCONCLUSIVE) {
            Console.INSTANCE.error("Failed by --fail-on inconclusive. " + summary.verdictReason(), "");
            return Exit.BAD_ANSWER;
        }
        String unchecked = summary.limits().stream()
                .filter(limit -> limit.passed() == null)
                .map(LimitResult::text)
                .collect(Collectors.joining(" "));
        if (unchecked.isEmpty()) {
            return Exit.DONE;
        }
        if (failUnknown == FailUnknown.NONE) {
            Console.INSTANCE.error(unchecked, "With --fail-on unchecked-limit the exit status would be 1.");
            return Exit.DONE;
        }
        Console.INSTANCE.error("Failed by --fail-on unchecked-limit. " + unchecked, "");
        return Exit.BAD_ANSWER;
    }

    private static boolean isStream(Path file) throws IOException {
        return Files.exists(file)
                && Files.readAttributes(file, BasicFileAttributes.class).isOther();
    }

    private static boolean isReplaceable(Path file) throws IOException {
        if (!Files.isRegularFile(file)) {
            return true;
        }
        try (InputStream in = Files.newInputStream(file)) {
            return new String(in.readNBytes(START_BYTES), UTF_8).matches("(?s)\\s*(|(<\\?xml[^>]*>\\s*)?<testsuite.*)");
        }
    }

    private static String cannotWrite(String name, IOException cause) {
        return "Cannot write " + Format.quote(name) + ": " + FileErrors.reason(cause) + ".";
    }
}
