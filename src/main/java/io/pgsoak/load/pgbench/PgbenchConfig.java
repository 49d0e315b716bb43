package io.pgsoak.load.pgbench;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.collect.Sets;
import io.pgsoak.config.Allowed;
import io.pgsoak.config.ScriptProtocol;
import io.pgsoak.load.pgbench.script.PgbenchScript;
import io.pgsoak.load.pgbench.script.ScriptCommand;
import io.pgsoak.load.pgbench.script.Variables;
import io.pgsoak.load.psql.SetUpFiles;
import io.pgsoak.model.Format;
import io.pgsoak.model.Labelled;
import io.pgsoak.model.SoakException;
import io.pgsoak.model.SourceFigures;
import io.pgsoak.model.Texts;
import io.pgsoak.os.FileErrors;
import io.pgsoak.postgres.Sql;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * pgbench's own keys under {@code workload}, with the files that they name.
 *
 * @param setUp the files that make the user's own tables
 */
record PgbenchConfig(
        int scale,
        Protocol protocol,
        List<Part> parts,
        Map<String, String> variables,
        @Nullable SetUpFiles setUp,
        @Nullable SourceFigures source) {
    static final String DEFAULTS = """
            scale: 10
            script: tpcb-like
            protocol:
            variables:
            setup:
            source:
            """;

    static final List<String> BUILT_IN = ScriptProtocol.BUILT_IN_SCRIPTS;

    /** The variables that every client begins with. */
    private static final Set<String> GIVEN = Set.of("scale", "client_id", "default_seed", "random_seed");

    private static final int MAX_SCRIPT_BYTES = 1 << 20;
    private static final int MAX_SOURCE_BYTES = 16 << 20;
    private static final String TABLE = "\\bpgbench_(accounts|branches|tellers|history)\\b";
    private static final Pattern CREATES_TABLE = Pattern.compile(
            "(?i)\\bcreate\\s++(?:\\w++\\s++)?table\\s++(?:if\\s++not\\s++exists\\s++)?(?:[^\\s.]{1,130}+\\.)?\"?"
                    + TABLE);
    private static final Pattern WEIGHTED = Pattern.compile("(?s)(.*)@([0-9]{1,9})");

    /** How statements reach the server. */
    enum Protocol implements Labelled {
        SIMPLE,
        EXTENDED,
        PREPARED
    }

    /** A script in the mix, under the name of its type of transaction. */
    record Part(
            String type, int weight, PgbenchScript script, boolean isBuiltIn, boolean namesTables, boolean onlyReads) {
        /** A built-in script that finds its tables without a search path. Any other stays as it is. */
        PgbenchScript qualified(String schema) {
            return !isBuiltIn
                    ? script
                    : PgbenchScript.parse(
                            script.file(),
                            builtIn(script.file()).replace("pgbench_", Sql.identifier(schema) + ".pgbench_"));
        }
    }

    @JsonCreator
    static PgbenchConfig of(
            @Allowed(min = "1", max = "1000000") int scale,
            Protocol protocol,
            @Allowed(maxItems = ScriptProtocol.MAX_SCRIPTS) List<String> script,
            @Allowed(keepsPoint = true) Map<String, String> variables,
            @JsonProperty("setup") @Allowed(maxItems = SetUpFiles.MAX_FILES) List<String> files,
            @Nullable String source) {
        for (String name : variables.keySet()) {
            if (!Variables.NAME.matcher(name).matches()) {
                throw SoakException.badInput(
                        "workload.variables cannot have " + Format.quote(name) + ".",
                        "A name has letters, digits and underscores, and no digit first.");
            }
        }
        List<Part> parts = new ArrayList<>();
        for (String entry : script) {
            parts.add(part(entry.strip(), parts));
        }
        if (parts.stream().mapToLong(Part::weight).sum() == 0) {
            throw SoakException.badInput(
                    "workload.script has no script with a weight above 0.",
                    "Name a file, or one of " + String.join(", ", BUILT_IN) + ".");
        }

        PgbenchConfig config = new PgbenchConfig(
                scale,
                protocol,
                parts.stream().filter(part -> part.weight > 0).toList(),
                new TreeMap<>(variables),
                files.isEmpty() ? null : setUp(files, scale, new TreeMap<>(variables), source != null),
                source == null ? null : SourceFigures.parse(source, text(source, MAX_SOURCE_BYTES, "workload.source")));
        config.check();
        return config;
    }

    private static SetUpFiles setUp(List<String> files, int scale, Map<String, String> variables, boolean captured) {
        Map<String, String> all = new HashMap<>(Map.of("scale", Integer.toString(scale)));
        all.putAll(variables);
        return SetUpFiles.check(new SetUpFiles.Request(files, all, captured, variables.toString(), CREATES_TABLE));
    }

    /** Whether the four tables of pgbench are needed, and are not the set-up's to make. */
    boolean needsTables() {
        return parts.stream().anyMatch(Part::namesTables) && (setUp == null || !setUp.matches());
    }

    boolean isAllBuiltIn() {
        return setUp == null && parts.stream().allMatch(Part::isBuiltIn);
    }

    /** Finds now what would otherwise fail in every transaction. */
    private void check() {
        List<ScriptCommand> steps =
                parts.stream().flatMap(part -> part.script.steps().stream()).toList();
        boolean captures = steps.stream()
                .anyMatch(step ->
                        step instanceof ScriptCommand.Send send && send.capture() != ScriptCommand.Capture.NONE);
        Set<String> known = new HashSet<>(Sets.union(GIVEN, variables.keySet()));
        steps.stream()
                .filter(ScriptCommand.Assign.class::isInstance)
                .forEach(step -> known.add(((ScriptCommand.Assign) step).variable()));
        for (Part part : parts) {
            PgbenchScript script = part.script;
            script.reads().forEach((name, line) -> {
                if (!captures && !known.contains(name)) {
                    throw script.wrong(
                            line,
                            "the variable " + Format.quote(name) + " is not defined",
                            "Define it with \\set, or with --set workload.variables.NAME=VALUE.");
                }
            });
            for (ScriptCommand step : script.steps()) {
                if (step instanceof ScriptCommand.Pipeline && protocol == Protocol.SIMPLE) {
                    throw script.wrong(
                            step.line(),
                            "the simple protocol has no pipelines",
                            "Set workload.protocol to extended or prepared, as pgbench needs -M for them.");
                }
            }
        }
    }

    private static Part part(String entry, List<Part> earlier) {
        Matcher weighted = WEIGHTED.matcher(entry);
        String name = weighted.matches() ? weighted.group(1) : entry;
        boolean isBuiltIn = BUILT_IN.contains(name);
        String text = isBuiltIn ? builtIn(name) : text(name, MAX_SCRIPT_BYTES, "workload.script");
        String stem = name.replaceFirst("(?s).*/", "").replaceFirst("(?<=.)\\.[^.]*$", "");
        Set<String> taken = earlier.stream().map(Part::type).collect(Collectors.toSet());
        String type = stem;
        for (int nth = 2; taken.contains(type); nth++) {
            type = stem + "-" + nth;
        }
        return new Part(
                type,
                weighted.matches() ? Integer.parseInt(weighted.group(2)) : 1,
                PgbenchScript.parse(name, text),
                isBuiltIn,
                Pattern.compile("(?i)" + TABLE).matcher(text).find(),
                name.equals("select-only") || beginsReadOnly(text));
    }

    private static String builtIn(String name) {
        return Sql.file(PgbenchConfig.class, name + ".sql");
    }

    private static boolean beginsReadOnly(String script) {
        return script.lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty() && !line.startsWith("--") && !line.startsWith("\\"))
                .limit(1)
                .anyMatch(Pattern.compile("(?i)^(begin|start)\\b[^;]{0,100}\\bread only\\b")
                        .asPredicate());
    }

    /** In UTF-8 or, after a byte-order mark, UTF-16. */
    private static String text(String file, int maxBytes, String key) {
        String hint = "Check the path"
                + (key.endsWith("script") ? ". The built-in scripts are " + String.join(", ", BUILT_IN) : "") + ".";
        try (InputStream in = Files.newInputStream(Path.of(file))) {
            byte[] bytes = in.readNBytes(maxBytes + 1);
            if (bytes.length > maxBytes) {
                throw SoakException.badInput(
                        Format.quote(file) + " is larger than " + Format.bytes(maxBytes) + ", the most for " + key
                                + ".",
                        hint);
            }
            String text = Texts.decode(bytes);
            if (Texts.isGarbled(text)) {
                throw SoakException.badInput(Format.quote(file) + " is not text in UTF-8.", "Save it in UTF-8.");
            }
            return text;

        } catch (IOException | InvalidPathException e) {
            throw SoakException.badInput(
                    "Cannot read " + Format.quote(file) + ", which " + key + " names: "
                            + (e instanceof IOException io ? FileErrors.reason(io) : "it is no path") + ".",
                    hint);
        }
    }
}
