package io.pgsoak.load.pgbench.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pgsoak.model.SoakException;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScriptCompilerTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT 1;~~\\set a 1 +             | 3 | ends too soon
            -- note~\\set a randon(1, 2)       | 2 | did you mean random
            \\set a 1 \\~ + 2~\\shell rm x     | 3 | no shell command
            /* two~lines */ \\setshell a ls    | 2 | no shell command
            SELECT 1;~SELECT 'open;~SELECT 2;  | 2 | is not closed
            \\if true~\\if true~\\endif        | 1 | has no \\endif
            \\if 1~\\else~\\elif 2~\\endif     | 3 | comes after \\else
            \\set a 1~\\gset                   | 2 | must follow a statement
            \\sleep 1.5 s                      | 1 | whole number
            \\set 1a 1                         | 1 | cannot be the name
            \\setrandom a 1 10                 | 1 | no command '\\setrandom'
            -- nothing                         | 1 | has no command
            """)
    void anErrorNamesFileAndLine(String script, int line, String cause) {
        for (String lineEnd : List.of("\n", "\r\n", "\r")) {
            assertThatThrownBy(() -> PgbenchScript.parse("my.sql", script.replace("~", lineEnd)))
                    .isInstanceOf(SoakException.class)
                    .hasMessageContaining("my.sql, line " + line + ": ")
                    .hasMessageContaining(cause);
        }
    }

    private static List<String> statements(String script) {
        return PgbenchScript.parse("f", script).steps().stream()
                .map(step ->
                        step instanceof ScriptCommand.Send send ? send.sql().parameterized() : "a command")
                .toList();
    }

    @Test
    void aBlockCommentGoesToTheServerWithItsStatement() {
        assertThat(statements(
                        "/* a command's */\n\\set a 1\n/*NO LOAD BALANCE*/ -- why\n/*+ hint */ SELECT 1; /* end */"))
                .containsExactly("a command", "/*NO LOAD BALANCE*/ /*+ hint */ SELECT 1");
    }

    @Test
    void theBodyOfARoutineIsPartOfItsStatement() {
        String routine = "CREATE OR REPLACE FUNCTION f(begin int) RETURNS int BEGIN ATOMIC"
                + " SELECT 1 AS weekend, 2 AS ending; SELECT CASE WHEN true THEN 1 END; END";
        assertThat(statements("BEGIN; " + routine + "; END;")).containsExactly("BEGIN", routine, "END");
    }

    @ParameterizedTest
    @CsvSource({":pause ms, 1", "+3ms, 3", "-1, -1"})
    void aSleepMayHaveASignAndLosesItsFraction(String argument, long amount) {
        ScriptCommand.Sleep sleep = (ScriptCommand.Sleep)
                PgbenchScript.parse("f", "\\sleep " + argument).steps().get(0);
        assertThat(Values.whole(sleep.amount().evaluate(new Variables(Map.of("pause", 1.9), new SplittableRandom(1)))))
                .isEqualTo(amount);
    }

    @Test
    void noMessageHoldsAControlCharacter() {
        assertThatThrownBy(() -> PgbenchScript.parse("f", "\\\033pipeline 1")).hasMessageContaining("'\\?pipeline'");
        assertThatThrownBy(() -> new Variables(Map.of(), new SplittableRandom(1)).value("\u009bn"))
                .hasMessage("the variable '?n' is not defined");
    }

    @Test
    void aLongNameIsCutShortInAMessage() {
        assertThatThrownBy(() -> new Variables(Map.of(), new SplittableRandom(1)).value("x".repeat(100_000)))
                .hasMessageEndingWith("x...' is not defined");
    }

    @Test
    void sizeAndNestingAreLimited() {
        assertThatThrownBy(() -> PgbenchScript.parse("f", "SELECT;".repeat(ScriptCompiler.MAX_STEPS + 1)))
                .hasMessageContaining("more than 10000 commands");
        assertThatThrownBy(() -> PgbenchScript.parse("f", "\\if 1\n".repeat(ScriptCompiler.DEEPEST + 1)))
                .hasMessageContaining("nested more than");
    }

    @Test
    void anyJumbleIsReadOrRefusedAndJumpsOnlyForward() {
        List<String> bits = List.of(
                "\\if ",
                "\\elif ",
                "\\else\n",
                "\\endif\n",
                "\\if 1\n",
                "\\set a ",
                "\\gset",
                "\\;",
                "\\",
                "\n",
                "\n",
                " ",
                "1",
                ":a",
                "::",
                ":",
                ";",
                "(",
                ")",
                "'",
                "\"",
                "E'\\",
                "$$",
                "$a$",
                "--",
                "/*",
                "*/",
                "/*+",
                "?",
                "-",
                "é",
                "case ",
                "SELECT ");
        SplittableRandom random = new SplittableRandom(1);
        int read = 0;
        for (int i = 0; i < 20_000; i++) {
            String script = random.ints(random.nextInt(1, 12), 0, bits.size())
                    .mapToObj(bits::get)
                    .collect(Collectors.joining());
            try {
                List<ScriptCommand> steps = PgbenchScript.parse("f", script).steps();
                read++;
                for (int at = 0; at < steps.size(); at++) {
                    int target = steps.get(at) instanceof ScriptCommand.Jump jump
                            ? jump.target()
                            : steps.get(at) instanceof ScriptCommand.Branch branch ? branch.otherwise() : at + 1;
                    assertThat(target).as(script).isBetween(at + 1, steps.size());
                }
            } catch (SoakException e) {
                assertThat(e.problem()).as(script).matches("f, line \\d+: .*");
            }
        }
        assertThat(read).isGreaterThan(2000);
    }
}
