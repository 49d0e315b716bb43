package io.pgsoak.load.pgbench.script;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import io.pgsoak.model.Format;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns a script's pieces into steps, and its conditions into jumps. */
final class ScriptCompiler {
    static final int MAX_STEPS = 10_000;
    static final int DEEPEST = 100;

    private static final String HINT = "The script must be one that pgbench runs, without shell commands.";
    private static final Pattern WORD = Pattern.compile("(?s)(\\S*)\\s*(.*)");
    private static final Pattern SLEEP =
            Pattern.compile("(?i)(:" + Variables.NAME + "|[+-]?[0-9]{1,10})\\s*(us|ms|s|)");
    private static final Pattern ENDS_THE_CONNECTION = Pattern.compile(
            "(?i)set\\s+(session\\s+|local\\s+)?(datestyle\\b[^;]*\\b(german|sql|postgres)\\b|(client_encoding|names)\\b(?![^;]*(utf|unicode|default|:)))");
    private static final Map<String, Long> NANOS =
            Map.of("us", 1000L, "ms", 1_000_000L, "s", 1_000_000_000L, "", 1_000_000_000L);

    /** An {@code \if} that is not closed yet. */
    private static final class Conditional {
        final int line;
        final List<Integer> exits = new ArrayList<>();

        /** The step of its last condition; none once its {@code \else} has come. */
        @Nullable
        Integer branch;

        Conditional(int line) {
            this.line = line;
        }
    }

    private final String file;
    private final ScriptLexer lexer;
    private final List<ScriptCommand> steps = new ArrayList<>();
    private final Map<String, Integer> reads = new LinkedHashMap<>();
    private final Deque<Conditional> open = new ArrayDeque<>();
    private boolean afterStatement;

    ScriptCompiler(String file, String text) {
        this.file = file;
        this.lexer = new ScriptLexer(text);
    }

    PgbenchScript compile() {
        try {
            for (Optional<ScriptLexer.Piece> piece = lexer.next(); piece.isPresent(); piece = lexer.next()) {
                add(piece.get());
                afterStatement = !piece.get().isCommand();
                require(steps.size() <= MAX_STEPS, "the script has more than " + MAX_STEPS + " commands");
            }
            require(!steps.isEmpty(), "the script has no command");
        } catch (ScriptException e) {
            throw PgbenchScript.wrong(file, lexer.line(), String.valueOf(e.getMessage()), HINT);
        }
        if (!open.isEmpty()) {
            throw PgbenchScript.wrong(file, open.element().line, "this \\if has no \\endif", HINT);
        }
        return new PgbenchScript(file, List.copyOf(steps), reads);
    }

    private void add(ScriptLexer.Piece piece) {
        int line = piece.line();
        if (!piece.isCommand()) {
            require(
                    !ENDS_THE_CONNECTION.matcher(piece.text()).lookingAt(),
                    "the JDBC driver closes a connection whose DateStyle is not ISO, or whose client_encoding is not UTF8");
            steps.add(new ScriptCommand.Send(line, new SqlTemplate(piece.text()), ScriptCommand.Capture.NONE, ""));
            return;
        }
        List<String> words = split(piece.text());
        String command = words.get(0).toLowerCase(Locale.ROOT);
        String rest = words.get(1);
        require(
                rest.isEmpty() || !command.matches("else|endif|(start|sync|end)pipeline"),
                "\\" + command + " takes nothing after it");
        switch (command) {
            case "set" -> assign(line, split(rest));
            case "sleep" -> sleep(line, rest);
            case "gset" -> capture(ScriptCommand.Capture.ONE_ROW, rest);
            case "aset" -> capture(ScriptCommand.Capture.LAST_ROWS, rest);
            case "if" -> {
                require(open.size() < DEEPEST, "conditions are nested more than " + DEEPEST + " deep");
                open.push(new Conditional(line));
                branch(line, rest);
            }
            case "elif" -> {
                leaveBranch(line, command);
                branch(line, rest);
            }
            case "else" -> leaveBranch(line, command);
            case "endif" -> endConditional();
            case "startpipeline", "syncpipeline" -> steps.add(new ScriptCommand.Pipeline(line, true));
            case "endpipeline" -> steps.add(new ScriptCommand.Pipeline(line, false));
            case "shell", "setshell" ->
                throw new ScriptException("pgsoak runs no shell command, and so no \\" + command);
            default -> throw new ScriptException("there is no command " + Format.quote("\\" + words.get(0)));
        }
    }

    private void assign(int line, List<String> words) {
        require(
                Variables.NAME.matcher(words.get(0)).matches(),
                Format.quote(words.get(0)) + " cannot be the name of a variable");
        steps.add(new ScriptCommand.Assign(line, words.get(0), expression(line, words.get(1))));
    }

    private void sleep(int line, String text) {
        Matcher sleep = SLEEP.matcher(text);
        require(sleep.matches(), "\\sleep takes a whole number or a variable, and then us, ms or s");
        Expression amount = expression(line, sleep.group(1));
        steps.add(new ScriptCommand.Sleep(
                line,
                scope -> withoutFraction(amount.evaluate(scope)),
                requireNonNull(NANOS.get(sleep.group(2).toLowerCase(Locale.ROOT)))));
    }

    /** pgbench reads a time to sleep only as far as its point, where it would round any other double. */
    private static Object withoutFraction(Object value) {
        return value instanceof Double real ? (Object) (real - real % 1) : value;
    }

    private void capture(ScriptCommand.Capture capture, String prefix) {
        require(afterStatement, "\\gset and \\aset must follow a statement");
        require(
                prefix.isEmpty() || Variables.NAME.matcher(prefix).matches(),
                Format.quote(prefix) + " cannot begin the name of a variable");
        ScriptCommand.Send last = (ScriptCommand.Send) steps.remove(steps.size() - 1);
        steps.add(new ScriptCommand.Send(last.line(), last.sql(), capture, prefix));
    }

    private void branch(int line, String condition) {
        open.element().branch = steps.size();
        steps.add(new ScriptCommand.Branch(line, expression(line, condition), -1));
    }

    private void leaveBranch(int line, String command) {
        require(!open.isEmpty(), "\\" + command + " has no \\if");
        Conditional conditional = open.element();
        require(conditional.branch != null, "\\" + command + " comes after \\else");
        conditional.exits.add(steps.size());
        steps.add(new ScriptCommand.Jump(line, -1));
        landHere(conditional);
    }

    private void endConditional() {
        require(!open.isEmpty(), "\\endif has no \\if");
        Conditional conditional = open.pop();
        landHere(conditional);
        conditional.exits.forEach(
                exit -> steps.set(exit, new ScriptCommand.Jump(steps.get(exit).line(), steps.size())));
    }

    /** The next step is where the script goes on if the last condition fails. */
    private void landHere(Conditional conditional) {
        Integer index = conditional.branch;
        if (index != null && steps.get(index) instanceof ScriptCommand.Branch branch) {
            steps.set(index, new ScriptCommand.Branch(branch.line(), branch.condition(), steps.size()));
        }
        conditional.branch = null;
    }

    private Expression expression(int line, String text) {
        Set<String> variables = new LinkedHashSet<>();
        Expression expression = ExpressionParser.parse(text, variables);
        variables.forEach(name -> reads.putIfAbsent(name, line));
        return expression;
    }

    /** The first word, and the rest. */
    private static List<String> split(String text) {
        Matcher words = WORD.matcher(text);
        checkState(words.matches());
        return List.of(words.group(1), words.group(2));
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new ScriptException(otherwise);
        }
    }
}
