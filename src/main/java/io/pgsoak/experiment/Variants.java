package io.pgsoak.experiment;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Ascii;
import io.pgsoak.config.ConfigGroup;
import io.pgsoak.model.Format;
import io.pgsoak.model.Secrets;
import io.pgsoak.model.SoakException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Turns the lists and the cells of an experiment's file into variants. */
final class Variants {
    static final String CLIENTS = "workload.clients";
    static final String LIFETIME = "workload.connectionLifetime";

    private static final int MAX = 200;
    private static final int MAX_NAME = 60;

    private Variants() {}

    /** Each named cell with each combination of the listed values. The first is the base. */
    static List<Variant> ofMatrix(Variant base, Experiment.Keys keys, ConfigGroup experiment) {
        List<Variant> variants = new ArrayList<>();
        requireFew(keys.cells().size());
        keys.cells().forEach((name, cell) -> {
            if (name.isBlank() || name.length() > MAX_NAME) {
                throw SoakException.badInput(
                        "A cell cannot be called " + Format.quote(name) + ".",
                        "A name has 1 to " + MAX_NAME + " characters.");
            }
            if (!cell.isObject() && !cell.isNull()) {
                throw experiment.group("cells").wrong(name, "a group of keys");
            }
            variants.add(base.with(Format.oneLine(Secrets.mask(name)), leaves(cell.properties())));
        });
        if (variants.isEmpty()) {
            variants.add(new Variant("", Map.of(), base.config()));
        }
        List<Variant> all = multiply(variants, leaves(keys.matrix().entrySet()), "experiment.matrix");
        if (all.size() < 2) {
            throw SoakException.badInput(
                    "A matrix needs at least two cells.",
                    "Give experiment.matrix a key with a list of values, or experiment.cells two names with their keys.");
        }
        return all;
    }

    /** One for each value and, if asked for, one more for each that connects anew for every transaction. */
    static List<Variant> ofSweep(Variant base, Experiment.Keys keys, ConfigGroup experiment) {
        Map<String, JsonNode> axes = leaves(keys.sweep().entrySet());
        if (axes.size() != 1) {
            throw SoakException.badInput(
                    "experiment.sweep must have one key, not " + axes.size() + ".",
                    "Write it like 'workload.clients: [1, 4, 16]'. Several keys make a matrix.");
        }
        List<Variant> points = multiply(List.of(new Variant("", Map.of(), base.config())), axes, "experiment.sweep");
        if (axes.containsKey(CLIENTS)) {
            // The server must be the same at every point, and the private one would be sized to each.
            int most = points.stream()
                    .mapToInt(point -> point.config().load().clients())
                    .max()
                    .orElseThrow();
            Map<String, String> size = Map.of("max_connections", Integer.toString(Math.max(100, most + most / 4 + 25)));
            points = points.stream().map(point -> point.unlessSet(size)).toList();
        }
        if (!keys.reconnect()) {
            return points;
        }
        if (axes.containsKey(LIFETIME)) {
            throw experiment.wrong("reconnect", "false in a sweep of " + LIFETIME);
        }
        return points.stream()
                .flatMap(point -> Stream.of(
                        point,
                        point.with(
                                point.label() + ", reconnecting", Map.of(LIFETIME, TextNode.valueOf("transaction")))))
                .toList();
    }

    /** Every value and list in a group, unchecked, by its key with the dots in it. */
    private static Map<String, JsonNode> leaves(Set<Map.Entry<String, JsonNode>> group) {
        Map<String, JsonNode> leaves = new LinkedHashMap<>();
        for (Map.Entry<String, JsonNode> field : group) {
            if (field.getValue().isObject()) {
                leaves(field.getValue().properties())
                        .forEach((below, value) -> leaves.put(field.getKey() + "." + below, value));
            } else {
                leaves.put(field.getKey(), field.getValue());
            }
        }
        return leaves;
    }

    private static List<Variant> multiply(List<Variant> start, Map<String, JsonNode> axes, String where) {
        List<Variant> variants = start;
        for (Map.Entry<String, JsonNode> axis : axes.entrySet()) {
            String key = axis.getKey();
            JsonNode values = axis.getValue();
            if (!values.isArray() || values.isEmpty()) {
                throw SoakException.badInput(
                        Format.quote(Secrets.mask(key)) + " in " + where + " must have a list of values.",
                        "Write it like [1, 4, 16].");
            }
            requireFew((long) variants.size() * values.size());
            if (values.valueStream().map(JsonNode::toString).distinct().count() < values.size()) {
                throw SoakException.badInput(
                        Format.quote(Secrets.mask(key)) + " in " + where + " has a value twice.",
                        "For more runs of each, set experiment.repeats.");
            }
            List<Variant> product = new ArrayList<>();
            Set<String> labels = new HashSet<>();
            for (Variant variant : variants) {
                for (JsonNode value : values) {
                    String wanted = (variant.label().isEmpty() ? "" : variant.label() + ", ")
                            + Format.oneLine(key.substring(key.lastIndexOf('.') + 1)) + "="
                            + Ascii.truncate(Variant.show(key, value), MAX_NAME, "...");
                    // Two values may differ only in what is masked or cut off.
                    String label = labels.add(wanted) ? wanted : wanted + " (" + (product.size() + 1) + ")";
                    product.add(variant.with(label, Map.of(key, value)));
                }
            }
            variants = product;
        }
        return variants;
    }

    private static void requireFew(long variants) {
        if (variants > MAX) {
            throw SoakException.badInput(
                    "An experiment takes at most " + MAX + " cells or points, and this one has "
                            + Format.number((double) variants) + " or more.",
                    "List fewer values.");
        }
    }
}
