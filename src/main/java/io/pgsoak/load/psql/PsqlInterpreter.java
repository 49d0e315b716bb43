package io.pgsoak.load.psql;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import io.pgsoak.load.pgbench.script.ScriptException;
import io.pgsoak.load.pgbench.script.ScriptLexer;
import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import io.pgsoak.os.FileErrors;
import io.pgsoak.postgres.Failures;
import io.pgsoak.postgres.Sql;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Goes through the files of a set-up as psql would. Without a session it only looks for what it could not do, in every branch. */
final class PsqlInterpreter {
    private static final Logger LOG = LoggerFactory.getLogger(PsqlInterpreter.class);
    private static final int DEEPEST = 32;
    private static final int MAX_INCLUDES = 10_000;
    private static final String HINT =
            "A set-up is what 'psql -f' takes, within one database and without shell commands.";
    private static final Pattern COMMAND = Pattern.compile("(?s)(!|[^\\s\\\\]*)\\s*(.*)");
    /** These only change or add to what psql prints. */
    private static final Pattern IGNORED = Pattern.compile(
            "(un)?restrict|timing|pset|[xtaHfCT]|encoding|conninfo|errverbose|(d[a-zA-Z]{0,3}|l|list|z|s[fv])[S+]*");

    private static final Pattern COPY =
            Pattern.compile("(?is)(.*?)\\s*\\b(from|to)\\s+(program\\b|'(?:''|[^'])*+'|[^\\s;]+)(.*?);?");
    private static final Pattern TRUE = Pattern.compile("(?i)t(r(ue?)?)?|y(es?)?|on|1");

    private final PsqlVariables variables;
    private final @Nullable PsqlSession session;
    private final Listener listener;
    private final boolean verbatim;
    private int includes;
    private long chars;

    /** Hears what is read. */
    interface Listener {
        default void opened(Path file) {}

        default void read(String text) {}

        /** So much of all the files has been dealt with. */
        default void advanced(long charsSoFar) {}

        default void statement(String sql) {}
    }

    /** Takes whether no variable is written into quotes. None is written into a dump at all. */
    PsqlInterpreter(Map<String, String> variables, boolean verbatim, @Nullable PsqlSession session, Listener listener) {
        this.variables = new PsqlVariables(variables);
        this.verbatim = verbatim;
        this.session = session;
        this.listener = listener;
    }

    void run(String file) {
        new FileRun(file, 0).run();
    }

    private PsqlReader open(String file, Consumer<String> read) throws IOException {
        Path path = Path.of(file);
        if (Files.exists(path) && !Files.isRegularFile(path)) {
            throw new IOException("it is no regular file, and a set-up is read twice");
        }
        listener.opened(path);
        return new PsqlReader(path, read.andThen(listener::read), more -> {
            chars += more;
            listener.advanced(chars);
        });
    }

    private static String unreadable(String file, Exception error) {
        return error instanceof CharacterCodingException
                ? Format.quote(file) + " is not text in UTF-8"
                : "Cannot read " + Format.quote(file) + ": "
                        + (error instanceof IOException io ? FileErrors.reason(io) : "it is no path");
    }

    private static ScriptException unreadableAtLine(String file, Exception error) {
        return new ScriptException(unreadable(file, error).replaceFirst("^C", "c"));
    }

    private enum Branch {
        TAKEN,
        NOT_YET,
        DONE
    }

    /** One file. */
    private final class FileRun {
        private final String file;
        private final int depth;
        private final Deque<Branch> branches = new ArrayDeque<>();
        private @Nullable Boolean isDump;
        /** A statement that a command is to send. */
        private String pending = "";

        private int line;

        FileRun(String file, int depth) {
            this.file = file;
            this.depth = depth;
        }

        void run() {
            try (PsqlReader reader = open(
                    file,
                    text -> isDump =
                            requireNonNullElse(isDump, text.startsWith("--\n-- PostgreSQL database dump\n")))) {
                run(reader);
            } catch (IOException | InvalidPathException e) {
                if (depth > 0) {
                    throw unreadableAtLine(file, e);
                }
                throw SoakException.badInput(
                        unreadable(file, e) + ", which workload.setup names.",
                        e instanceof CharacterCodingException
                                ? "Save it in UTF-8, as 'pg_dump -E UTF8' does. Unpack a compressed file, and turn an archive into SQL with 'pg_restore -f FILE'."
                                : "Check the path.");
            }
        }

        private void run(PsqlReader reader) throws IOException {
            try {
                boolean goesOn = true;
                while (goesOn) {
                    line = 0;
                    Optional<PsqlReader.Piece> piece = reader.next();
                    line = reader.line();
                    goesOn = piece.isPresent() && perform(piece.get(), reader);
                    require(piece.isPresent() || branches.isEmpty(), "an \\if has no \\endif");
                }
                if (session != null) {
                    session.endFile();
                }
            } catch (ScriptException e) {
                throw SoakException.badInput(place(line == 0 ? reader.line() : line) + e.getMessage() + ".", HINT);
            } catch (SQLException e) {
                throw SetUpErrors.explain(place(line + SetUpErrors.linesInto(e, pending)), e);
            }
        }

        private String place(int at) {
            return Format.oneLine(file) + ", line " + at + ": ";
        }

        /** Returns whether the file goes on. */
        private boolean perform(PsqlReader.Piece piece, PsqlReader reader) throws IOException, SQLException {
            if (!piece.isCommand()) {
                String sql = piece.text();
                while (sql.startsWith("/*")) {
                    sql = sql.substring(ScriptLexer.endOfQuoted(sql, 0)).stripLeading();
                }
                pending = Objects.equals(isDump, true) ? sql : variables.fill(sql, verbatim);
                if (!piece.open()) {
                    send(reader);
                }
                return true;
            }
            Matcher words = COMMAND.matcher(piece.text());
            checkState(words.matches());
            String command = words.group(1);
            require(
                    pending.isEmpty() || command.matches("g|gx|gset|gexec"),
                    "the statement before " + Format.quote("\\" + command) + " needs its semicolon");
            if (command.matches("if|elif|else|endif")) {
                branch(command, variables.arguments(words.group(2)));
            } else if (isActive() && command.matches("q|quit")) {
                return session == null && !branches.isEmpty();
            } else if (isActive()) {
                command(command, words.group(2), reader);
            }
            pending = "";
            return true;
        }

        private boolean isActive() {
            return session == null || branches.stream().allMatch(branch -> branch == Branch.TAKEN);
        }

        private void branch(String command, List<String> condition) {
            require(command.equals("if") || !branches.isEmpty(), "\\" + command + " has no \\if");
            require(branches.size() < DEEPEST, "conditions are nested more than " + DEEPEST + " deep");
            Branch before = command.equals("if") ? Branch.NOT_YET : branches.pop();
            if (!command.equals("endif")) {
                boolean holds = command.equals("else")
                        || TRUE.matcher(String.join(" ", condition)).matches();
                branches.push(before != Branch.NOT_YET ? Branch.DONE : holds ? Branch.TAKEN : Branch.NOT_YET);
            }
        }

        private void command(String command, String rest, PsqlReader reader) throws IOException, SQLException {
            require(!command.equals("!"), "pgsoak runs no shell command, and so no \\!");
            if (command.equalsIgnoreCase("copy")) {
                copy(rest, reader);
                return;
            }
            List<String> arguments = variables.arguments(rest);
            String first = arguments.isEmpty() ? "" : arguments.get(0);
            switch (command) {
                case "set" -> variables.set(first, arguments.stream().skip(1).collect(Collectors.joining()));
                case "unset" -> variables.set(first, null);
                case "i", "include" -> include(first);
                case "ir", "include_relative" ->
                    include(Path.of(file).resolveSibling(first).toString());
                case "echo", "qecho", "warn" ->
                    Optional.ofNullable(session)
                            .ifPresent(unused -> LOG.info("{}", Format.oneLine(String.join(" ", arguments))));
                case "g", "gx", "o", "out" -> {
                    require(!rest.contains("|"), "pgsoak runs no shell command, and so no pipe");
                    require(first.isEmpty() || first.equals("/dev/null"), "a set-up writes no file");
                    send(reader);
                }
                case "gset", "gexec" -> query(command, first);
                case "c", "connect" ->
                    throw new ScriptException("a set-up cannot \\connect, so dump one database, without --create");
                default ->
                    require(IGNORED.matcher(command).matches(), "a set-up cannot have " + Format.quote("\\" + command));
            }
        }

        private void include(String other) {
            require(depth < DEEPEST, "files include each other more than " + DEEPEST + " deep");
            require(
                    ++includes <= MAX_INCLUDES,
                    "the set-up includes more than " + Format.number(MAX_INCLUDES) + " files");
            new FileRun(other, depth + 1).run();
        }

        private void query(String command, String prefix) throws SQLException {
            admit(pending);
            List<Map<String, Optional<String>>> rows = session == null ? List.of() : session.query(pending);
            require(
                    session == null || command.equals("gexec") || rows.size() == 1,
                    "\\gset needs one row, and got " + rows.size());
            for (Map<String, Optional<String>> row : rows) {
                for (Map.Entry<String, Optional<String>> cell : row.entrySet()) {
                    if (command.equals("gset")) {
                        variables.set(prefix + cell.getKey(), cell.getValue().orElse(null));
                    } else if (cell.getValue().isPresent()) {
                        for (String sql : Sql.statements(cell.getValue().get())) {
                            pending = "";
                            execute(sql.strip(), admit(sql.strip()), sink -> {});
                        }
                    }
                }
            }
        }

        private void copy(String rest, PsqlReader reader) throws IOException, SQLException {
            Matcher copy = COPY.matcher(rest);
            require(
                    copy.matches() && copy.group(2).equalsIgnoreCase("from") && !rest.startsWith("("),
                    "\\copy can only fill a table, from a file or stdin");
            String from = copy.group(3);
            require(!from.equalsIgnoreCase("program"), "pgsoak runs no shell command, and so no PROGRAM");
            pending = "COPY " + copy.group(1) + " FROM STDIN" + copy.group(4);
            if (from.equalsIgnoreCase("stdin")) {
                send(reader);
                return;
            }
            String data =
                    from.startsWith("'") ? from.substring(1, from.length() - 1).replace("''", "'") : from;
            try (PsqlReader rows = open(data, text -> {})) {
                execute(pending, StatementKind.COPY_IN, rows::all);
            } catch (IOException | InvalidPathException e) {
                throw unreadableAtLine(data, e);
            }
        }

        private void send(PsqlReader reader) throws SQLException {
            if (!pending.isEmpty()) {
                execute(pending, admit(pending), reader::rows);
            }
            pending = "";
        }

        private StatementKind admit(String sql) {
            StatementKind kind = StatementKind.of(sql);
            require(kind != StatementKind.RUNS_PROGRAM, "pgsoak runs no shell command, and so no PROGRAM");
            if (kind == StatementKind.REFUSED) {
                throw new ScriptException("a set-up cannot have "
                        + Format.quote(String.join(
                                " ", Splitter.onPattern("\\s+").splitToList(sql).subList(0, 2))));
            }
            listener.statement(sql);
            return kind;
        }

        private void execute(String sql, StatementKind kind, PsqlSession.Rows rows) throws SQLException {
            try {
                if (session != null && isActive()) {
                    boolean stops = variables
                            .get("ON_ERROR_STOP")
                            .map(value -> value.isEmpty() || TRUE.matcher(value).matches())
                            .orElse(true);
                    session.execute(sql, kind, rows, stops)
                            .ifPresent(error ->
                                    LOG.warn("{}{}. The set-up goes on.", place(line), Failures.describe(error)));
                } else if (kind == StatementKind.COPY_IN) {
                    rows.into(text -> {});
                }
            } catch (IOException e) {
                throw unreadableAtLine(file, e);
            }
        }
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new ScriptException(otherwise);
        }
    }
}
