package io.pgsoak.report.page;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Splitter;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Node;
import io.pgsoak.model.RelationNames;
import io.pgsoak.report.Json;
import io.pgsoak.report.page.Aliases.Kind;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Replaces the names in a report or a comparison, as JSON, and its notes and statements. The same name has the same alias
 * in all that one anonymizer is given.
 */
final class Anonymizer {
    /** The fields that hold only pgsoak's own words, or times. */
    private static final Pattern OWN = Pattern.compile(
            "id|run|kind|state|verdict|cause|severity|status|role|unit|crowded|bloatMethod|better|finding|by|title|serverVersion|at|until|from|to|\\w+(At|Lsn)");

    private static final Set<String> STATEMENTS = Set.of("sql", "planEarly", "planLate", "serverError");
    private static final Set<String> ABOUT_TABLES = Set.of("autovacuum", "autovacuum_cancelled", "freeze");
    private static final Pattern LIMIT_ON_QUERY = Pattern.compile("(?:min|max)Query\\.(.+)");
    private static final Pattern BY_HOST = Pattern.compile("(node|pool|standby)_.*");
    private static final Pattern CHANGE =
            Pattern.compile("(\\S+)( for .*?)? changed from (.*?) to (.*)\\.", Pattern.DOTALL);
    private static final Pattern NEWS = Pattern.compile(".* (begins|has ended|was cut short)\\.", Pattern.DOTALL);

    /** The tables and the types of transaction of pgsoak's own workloads, whose names its sentences use as words. */
    private static final String WORKLOAD_WORDS =
            "warehouse district customer history orders new_order order_line item stock payment order_status delivery stock_level "
                    + "insert create_index query paced_insert server target archiver workload drivers public postgres";

    private final Aliases aliases = new Aliases();
    private final NamesInText namesInText;
    private final SetupAnonymizer setup;
    private final Set<String> types = new HashSet<>();

    /** Takes a text that every report holds anyway, whose words therefore give nothing away. */
    Anonymizer(String commonText) {
        String metrics = Stream.of(Metric.values()).map(Metric::description).collect(Collectors.joining(" "));
        namesInText = new NamesInText(
                aliases,
                Set.copyOf(Splitter.onPattern("\\W+").splitToList(commonText + " " + metrics + " " + WORKLOAD_WORDS)));
        setup = new SetupAnonymizer(aliases, namesInText);
    }

    /** Returns a copy, in which a field {@code manifest} is taken for a run's manifest. */
    JsonNode apply(JsonNode original) {
        JsonNode tree = Json.read(Aliases.withoutMarks(original.toString()));
        for (JsonNode run : tree.findParents("serverVersion")) {
            setup.target(run.path("target").asText());
            if (run.path("label").isTextual()) {
                ((ObjectNode) run)
                        .put("label", aliases.mark(Kind.LABEL, run.path("label").asText()));
            }
            types.addAll(run.path("transactionTypes").findValuesAsText("type"));
        }
        for (JsonNode relation : tree.findParents("bloatMethod")) {
            namesInText.relation(
                    relation.path("kind").asText().equals("index") ? Kind.INDEX : Kind.TABLE,
                    relation.path("name").asText());
        }
        Stream.concat(tree.findValues("fidelity").stream(), tree.findValues("aged").stream())
                .forEach(part -> part.findValues("table").stream()
                        .filter(JsonNode::isTextual)
                        .forEach(table -> namesInText.relation(Kind.TABLE, table.asText())));
        setup.manifest(tree.path("manifest"));
        for (JsonNode limit : tree.findParents("passed")) {
            Matcher named = LIMIT_ON_QUERY.matcher(limit.path("name").asText());
            if (named.matches()) {
                aliases.mark(Kind.NAME, named.group(1));
            }
        }
        // A name that only a late sentence shows to be one may stand in an earlier one too.
        namesInText.useKnownNames();
        walk("", tree.deepCopy());
        namesInText.useKnownNames();
        return walk("", tree);
    }

    static void renameFields(ObjectNode object, UnaryOperator<String> rename) {
        Map<String, JsonNode> renamed = new LinkedHashMap<>();
        object.properties().forEach(field -> renamed.put(rename.apply(field.getKey()), field.getValue()));
        object.removeAll().setAll(renamed);
    }

    private JsonNode walk(String key, JsonNode node) {
        if (key.equals("manifest") || OWN.matcher(key).matches()) {
            return node;
        }
        if (node.isTextual() && STATEMENTS.contains(key)) {
            return spelled(aliases.mark(Kind.STATEMENT, node.asText()));
        }
        if (node instanceof ObjectNode object) {
            walkObject(key, object);
        } else if (node instanceof ArrayNode array) {
            for (int i = 0; i < array.size(); i++) {
                array.set(i, walk(key, array.get(i)));
            }
        }
        return node.isTextual()
                ? spelled(key.equals("target") ? setup.target(node.asText()) : namesInText.text(node.asText()))
                : node;
    }

    private void walkObject(String key, ObjectNode object) {
        if (key.equals("differences")) {
            difference(object);
            return;
        }
        if (key.equals("rowsDeleted") || (key.equals("relations") && !object.has("bloatMethod"))) {
            renameFields(object, name -> aliases.spell(namesInText.relation(Kind.TABLE, name)));
        }
        if (key.equals("charts")
                && BY_HOST.matcher(object.path("name").asText()).matches()) {
            object.findParents("label")
                    .forEach(line -> ((ObjectNode) line)
                            .set("label", spelled(name(line.path("label").asText()))));
            return;
        }
        String kind = object.path("kind").asText();
        String subject = object.path("subject").asText();
        for (Map.Entry<String, JsonNode> field : object.properties()) {
            if (field.getKey().equals("text") && field.getValue().isTextual()) {
                field.setValue(spelled(eventText(kind, subject, field.getValue().asText())));
            } else if (!field.getKey().equals("subject")) {
                field.setValue(walk(field.getKey(), field.getValue()));
            }
        }
        // Last, since its sentences tell what kind of name it is.
        if (object.path("subject").isTextual()) {
            object.set("subject", spelled(subject(kind, subject)));
        }
    }

    private String eventText(String kind, String subject, String text) {
        Matcher change = CHANGE.matcher(text.replaceFirst("^At node \\S+: ", ""));
        if (kind.equals("setting_changed") && change.matches()) {
            return change.group(1) + overridden(requireNonNullElse(change.group(2), "")) + " changed from "
                    + setup.setting(change.group(1), change.group(3)) + " to "
                    + setup.setting(change.group(1), change.group(4)) + ".";
        }
        if (kind.equals("scheduled")) {
            Matcher news = NEWS.matcher(text);
            return "The action in " + namesInText.text(subject)
                    + (news.matches() ? " " + news.group(1) : ": " + aliases.mark(Kind.MESSAGE, text)) + ".";
        }
        return switch (kind) {
            case "note" -> aliases.mark(Kind.NOTE, text);
            case "statement", "statement_plan", "source_statement" -> aliases.mark(Kind.STATEMENT, text);
            default -> namesInText.text(text);
        };
    }

    /** Whom a setting is for. */
    private String overridden(String text) {
        Matcher role = Pattern.compile("(.* for role )(.*)", Pattern.DOTALL).matcher(text);
        return role.matches() ? role.group(1) + aliases.mark(Kind.ROLE, role.group(2)) : text;
    }

    /** That of an event of some kind, or else of an alert. */
    private String subject(String kind, String subject) {
        if (ABOUT_TABLES.contains(kind) && subject.contains(".")) {
            return namesInText.relation(Kind.TABLE, subject);
        }
        if (kind.equals("setting_changed") && subject.contains(" for ")) {
            return overridden(subject);
        }
        if (!kind.isEmpty()) {
            return namesInText.text(subject);
        }
        String node = Node.nameIn(subject);
        return name(Node.unqualified(subject)) + (node.isEmpty() ? "" : " at node " + name(node));
    }

    /** What is all one name, of whatever kind. */
    private String name(String name) {
        String marked = aliases.marks().get(name);
        if (marked != null) {
            return marked;
        }
        if (name.startsWith("(")
                || name.matches("-?\\d+")
                || namesInText.isCommon(name)
                || types.contains(name)
                || RelationNames.isCatalog(name)
                || name.equals(RelationNames.CATALOGS)) {
            return namesInText.text(name);
        }
        int at = name.lastIndexOf('@');
        if (at >= 0) {
            marked = aliases.mark(Kind.APPLICATION, name.substring(0, at)) + "@"
                    + aliases.mark(Kind.HOST, name.substring(at + 1));
            aliases.equate(name, marked);
            return marked;
        }
        return name.matches(".*:\\d+")
                ? setup.target(name)
                : name.contains(".") ? namesInText.relation(Kind.TABLE, name) : aliases.mark(Kind.NAME, name);
    }

    /** A row of what differs between the sides of a comparison. */
    private void difference(ObjectNode row) {
        String what = row.path("what").asText();
        String last = what.replaceFirst(".*[ .]", "");
        UnaryOperator<String> hide;
        if (what.equals("target")) {
            hide = setup::target;
        } else if (what.startsWith("setting ")) {
            hide = value -> setup.setting(what.substring("setting ".length()), value);
        } else if (what.matches("(workload|sampling)\\.(variables|queries|tableOptions)\\..*|.*fileSystem\\.options")) {
            hide = value -> aliases.mark(Kind.VALUE, value);
        } else {
            hide = what.matches("\\w+\\..*") ? value -> setup.key(last, value) : UnaryOperator.identity();
        }
        ArrayNode values = row.withArray("values");
        for (int i = 0; i < values.size(); i++) {
            if (values.get(i).isTextual()) {
                values.set(
                        i,
                        spelled(Splitter.on(" / ")
                                .splitToStream(values.get(i).asText())
                                .map(hide)
                                .collect(Collectors.joining(" / "))));
            }
        }
        Matcher option = Pattern.compile("option (.*?)((?:\\.toast)?\\.\\w+)", Pattern.DOTALL)
                .matcher(what);
        Matcher own = Pattern.compile(
                        "(\\w+\\.(?:" + String.join("|", SetupAnonymizer.OWN_KEYS) + ")\\.)(.*)", Pattern.DOTALL)
                .matcher(what);
        row.set(
                "what",
                spelled(
                        option.matches()
                                ? "option " + namesInText.relation(Kind.TABLE, option.group(1)) + option.group(2)
                                : own.matches() ? own.group(1) + aliases.mark(Kind.NAME, own.group(2)) : what));
    }

    private JsonNode spelled(String marked) {
        return TextNode.valueOf(aliases.spell(marked));
    }
}
