package io.pgsoak.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.pgsoak.model.Format;
import io.pgsoak.model.Secrets;
import io.pgsoak.model.SoakException;
import io.pgsoak.model.Spelling;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.text.StringSubstitutor;

/** Lays a file and single settings over the defaults. The defaults name every key, so any other key is a mistake. */
public final class ConfigTree {
    public static final int MAX_FILE_BYTES = 1 << 20;
    private static final int MAX_VALUE = 8192;
    private static final String FILE = "file:";
    static final String PATHS_FROM = "pathsFrom";

    /** Groups whose keys the user chooses. A key of theirs may hold dots. */
    private static final Set<String> FREE_NAMES = Set.of(
            "experiment.sweep",
            "experiment.matrix",
            "experiment.cells",
            "target.managed.settings",
            "workload.variables",
            "workload.tableOptions",
            "sampling.queries",
            "limits.maxP99ByType",
            "limits.minQuery",
            "limits.maxQuery",
            "otlp.headers",
            "logging.loggers");

    /** Groups whose keys are checked later, by Dropwizard or as an experiment's steps are made. */
    private static final Set<String> CHECKED_LATER =
            Set.of("server", "logging", "experiment.sweep", "experiment.matrix", "experiment.cells");

    private final ObjectNode root;
    private final List<String> knownKeys = new ArrayList<>();
    private final UnaryOperator<String> substitutor;

    public ConfigTree(ObjectNode defaults, Map<String, String> environment) {
        this(defaults, environment, path -> {
            throw SoakException.badInput("${file:...} cannot be used here.", "Write the value out.");
        });
    }

    /** Takes what gives the text for a {@code ${file:PATH}}. */
    public ConfigTree(ObjectNode defaults, Map<String, String> environment, UnaryOperator<String> files) {
        this(
                defaults,
                new StringSubstitutor(name -> name.startsWith(FILE)
                                ? files.apply(name.substring(FILE.length()))
                                : environment.get(name))
                        .setEnableUndefinedVariableException(true)
                        .setDisableSubstitutionInValues(true)::replace);
    }

    private ConfigTree(ObjectNode defaults, UnaryOperator<String> substitutor) {
        this.substitutor = substitutor;
        root = defaults.deepCopy();
        // YAML cannot tell an empty group from an empty value.
        FREE_NAMES.stream()
                .filter(group -> root.has(group.substring(0, group.indexOf('.'))))
                .forEach(group -> root.withObject("/" + group.replace('.', '/')));
        collectKeys("", root);
    }

    /** Lays keys over settings that are merged already. Their values are taken as they are. */
    static ObjectNode overlay(ObjectNode merged, Map<String, JsonNode> keys) {
        ConfigTree tree = new ConfigTree(merged, UnaryOperator.identity());
        keys.forEach((key, value) -> tree.put("", tree.root, key, value.deepCopy()));
        return tree.root;
    }

    public void addFile(String name, byte[] content) {
        if (content.length > MAX_FILE_BYTES) {
            throw SoakException.badInput(
                    name + " is larger than " + Format.bytes(MAX_FILE_BYTES) + ".", "Is it a configuration file?");
        }
        JsonNode tree = Yaml.parse(name, content);
        if (!tree.isObject() && !tree.isNull()) {
            throw SoakException.badInput(
                    name + " does not hold YAML keys and values.",
                    "Write lines such as 'dataDir: var'. 'pgsoak check' prints every key.");
        }
        try {
            tree.properties().forEach(field -> put("", root, field.getKey(), field.getValue()));
        } catch (SoakException e) {
            throw SoakException.badInput(name + ": " + e.problem(), e.hint());
        }
    }

    /** Applies {@code KEY=VALUE}. The value is taken as text, but for {@code null} and a list or group in brackets. */
    public void addAssignment(String assignment) {
        int equals = assignment.indexOf('=');
        if (equals < 1) {
            throw SoakException.badInput(
                    "--set " + Format.quote(Secrets.mask(assignment)) + " is not KEY=VALUE.",
                    "Write it like --set workload.clients=8.");
        }
        String key = assignment.substring(0, equals).strip();
        String value = assignment.substring(equals + 1);
        boolean structured = value.equals("null") || value.startsWith("[") || value.startsWith("{");
        put(
                "",
                root,
                key,
                structured ? Yaml.parse("--set " + Format.quote(key), value.getBytes(UTF_8)) : TextNode.valueOf(value));
    }

    public void set(String key, String value) {
        put("", root, key, TextNode.valueOf(value));
    }

    /** Heeds {@code workload.pathsFrom: file}, for the paths that have been given so far. Takes what resolves one. */
    public void resolvePaths(UnaryOperator<String> resolve) {
        if (root.path("workload") instanceof ObjectNode workload
                && workload.path(PATHS_FROM).asText().equals("file")) {
            workload.put(PATHS_FROM, "workdir");
            UnaryOperator<JsonNode> path = entry -> entry.isTextual() && !ScriptProtocol.isBuiltIn(entry.asText())
                    ? TextNode.valueOf(resolve.apply(entry.asText().strip()))
                    : entry;
            for (String key : List.of("script", "setup", "source")) {
                JsonNode given = workload.get(key);
                workload.set(
                        key,
                        given instanceof ArrayNode list
                                ? list.arrayNode()
                                        .addAll(list.valueStream().map(path).toList())
                                : path.apply(given));
            }
        }
    }

    public ObjectNode merged() {
        return root.deepCopy();
    }

    private void put(String group, ObjectNode node, String key, JsonNode value) {
        int dot = FREE_NAMES.contains(group) ? -1 : key.indexOf('.');
        if (dot >= 0) {
            if (key.length() > 200) {
                throw unknown(join(group, key));
            }
            put(
                    group,
                    node,
                    key.substring(0, dot),
                    JsonNodeFactory.instance.objectNode().set(key.substring(dot + 1), value));
            return;
        }
        String path = join(group, key);
        JsonNode present = node.get(key);
        if (present == null && !isOpen(group)) {
            throw unknown(
                    value.isObject() && value.size() == 1
                            ? join(path, value.fieldNames().next())
                            : path);
        }
        if (value.isObject() && (present instanceof ObjectNode || isOpen(group))) {
            ObjectNode child = present instanceof ObjectNode existing ? existing : node.putObject(key);
            value.properties().forEach(field -> put(path, child, field.getKey(), field.getValue()));
        } else if (!(present instanceof ObjectNode && value.isNull())) {
            // A list replaces the default one. A group whose keys are all commented out changes nothing.
            node.set(key, substitute(path, value));
            if (path.equals("workload.duration")) {
                // Of the two ways for a run to end, the one that is given later counts.
                node.putNull("transactions");
            }
        }
    }

    private JsonNode substitute(String path, JsonNode value) {
        if (value instanceof ObjectNode object) {
            object.properties().forEach(field -> field.setValue(substitute(path, field.getValue())));
        } else if (value instanceof ArrayNode array) {
            for (int i = 0; i < array.size(); i++) {
                array.set(i, substitute(path, array.get(i)));
            }
        } else if (value.isTextual()) {
            return TextNode.valueOf(substitute(path, value.asText()));
        }
        return value;
    }

    private String substitute(String path, String text) {
        try {
            String result = text.length() > MAX_VALUE || text.indexOf('\0') >= 0 ? text : substitutor.apply(text);
            if (result.length() > MAX_VALUE) {
                throw SoakException.badInput(
                        Format.oneLine(path) + " is longer than " + MAX_VALUE + " characters.", "Shorten it.");
            }
            if (result.indexOf('\0') >= 0) {
                // No path, argument or text of PostgreSQL's can hold one.
                throw SoakException.badInput(Format.oneLine(path) + " has a NUL character.", "Remove it.");
            }
            return result;
        } catch (IllegalArgumentException e) {
            Matcher name = Pattern.compile("'(\\w+)'").matcher(String.valueOf(e.getMessage()));
            throw SoakException.badInput(
                    Format.oneLine(path) + " needs the environment variable "
                            + (name.find() ? name.group(1) : "in its ${...}") + ", which is not set.",
                    "Export it, give a default as in ${NAME:-value}, or write $${ for a plain ${.");
        }
    }

    private SoakException unknown(String path) {
        if ((path + ".").startsWith(Config.EXPERIMENT + ".") && !root.has(Config.EXPERIMENT)) {
            return SoakException.badInput(
                    "The key 'experiment' is not for this command.", "Use 'pgsoak experiment FILE'.");
        }
        String nearest = Collections.min(
                knownKeys,
                Comparator.comparingInt(known -> Math.min(
                        2 * Spelling.distance(path, known),
                        // The right name in the wrong group is as good as a slip of the finger.
                        2 * Spelling.distance(leaf(path), leaf(known)) + 3)));
        return SoakException.badInput(
                "Unknown key " + Format.quote(Secrets.mask(path)) + ".",
                "Did you mean " + nearest + "? 'pgsoak check' prints every key.");
    }

    private void collectKeys(String group, JsonNode node) {
        for (Map.Entry<String, JsonNode> field : node.properties()) {
            knownKeys.add(join(group, field.getKey()));
            if (!FREE_NAMES.contains(join(group, field.getKey()))) {
                collectKeys(join(group, field.getKey()), field.getValue());
            }
        }
    }

    private static boolean isOpen(String group) {
        return FREE_NAMES.contains(group)
                || CHECKED_LATER.stream().anyMatch(top -> (group + ".").startsWith(top + "."));
    }

    private static String join(String group, String key) {
        return group.isEmpty() ? key : group + "." + key;
    }

    private static String leaf(String path) {
        return path.substring(path.lastIndexOf('.') + 1);
    }
}
