package io.pgsoak.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.model.SoakException;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

/** Each mistake on the command line is named, shows no secret and changes nothing. */
class UsageTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            run --duraton 2m                                | Did you mean --duration?
            reprot                                          | Did you mean report?
            soak.yml                                        | 'pgsoak run FILE'
            run --password=hunter2                          | Unknown option '--password'
            run postgres://me:hunter2@127.0.0.1/db          | goes after --url
            run --set workload.client=3                     | Did you mean workload.clients?
            check --set server.connector.bindhost=127.0.0.1 | Did you mean server.connector.bindHost?
            report                                          | There are no runs
            """)
    void isRefused(String arguments, String expected, @TempDir Path directory) {
        SoakException refusal = refusalOf((arguments + " --data-dir=" + directory.resolve("var")).split(" "));
        assertThat(refusal.kind()).isEqualTo(SoakException.Kind.BAD_INPUT);
        assertThat(refusal.problem() + "\n" + refusal.hint())
                .contains(expected)
                .doesNotContain("hunter2", "Exception")
                .hasLineCount(2);
        assertThat(directory).isEmptyDirectory();
    }

    private static SoakException refusalOf(String... arguments) {
        try {
            new CommandLine.RunLast().execute(Main.commandLine().parseArgs(arguments));
        } catch (CommandLine.ParameterException e) {
            return Main.wrongUsage(e);
        } catch (CommandLine.ExecutionException e) {
            return (SoakException) e.getCause();
        }
        throw new AssertionError("It was accepted");
    }
}
