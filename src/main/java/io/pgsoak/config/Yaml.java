package io.pgsoak.config;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import com.fasterxml.jackson.dataformat.yaml.YAMLParser;
import com.google.common.base.Throwables;
import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import io.pgsoak.model.Texts;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.yaml.snakeyaml.error.MarkedYAMLException;

/** Reads and writes YAML. Its errors name a line but never show it, since it may hold a password. */
public final class Yaml {
    private static final int DEEPEST = 20;
    private static final ObjectMapper MAPPER = new ObjectMapper(YAMLFactory.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            // PostgreSQL's on and off must reach it as they were written.
            .enable(YAMLParser.Feature.PARSE_BOOLEAN_LIKE_WORDS_AS_STRINGS)
            .enable(YAMLParser.Feature.EMPTY_STRING_AS_NULL)
            .enable(YAMLGenerator.Feature.MINIMIZE_QUOTES)
            .enable(YAMLGenerator.Feature.INDENT_ARRAYS_WITH_INDICATOR)
            .disable(YAMLGenerator.Feature.WRITE_DOC_START_MARKER)
            .disable(YAMLGenerator.Feature.SPLIT_LINES)
            .streamReadConstraints(
                    StreamReadConstraints.builder().maxNestingDepth(DEEPEST).build())
            .build());

    private Yaml() {}

    /** Parses one document, in UTF-8 or, after a byte-order mark, UTF-16. An empty one is a null node. */
    public static JsonNode parse(String name, byte[] content) {
        try {
            refuseAliases(name, content);
            try (JsonParser parser = parser(content)) {
                JsonNode tree = MAPPER.readTree(parser);
                JsonNode second = MAPPER.readTree(parser);
                if (second != null && !second.isNull()) {
                    throw SoakException.badInput(
                            name + " holds more than one YAML document.", "Remove the --- line between them.");
                }
                if (tree != null && Texts.isGarbled(tree.toString())) {
                    throw SoakException.badInput(name + " is not text in UTF-8.", "Save it as UTF-8.");
                }
                return tree == null ? NullNode.instance : tree;
            }
        } catch (JsonProcessingException e) {
            throw explain(name, e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static String write(JsonNode tree) {
        try {
            return MAPPER.writeValueAsString(tree);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static YAMLParser parser(byte[] content) throws IOException {
        return (YAMLParser) MAPPER.createParser(Texts.decode(content));
    }

    /** Jackson would silently take an alias's name for its value. */
    private static void refuseAliases(String name, byte[] content) throws IOException {
        try (YAMLParser parser = parser(content)) {
            while (parser.nextToken() != null) {
                if (parser.isCurrentAlias()) {
                    throw SoakException.badInput(
                            name + ", line " + parser.currentTokenLocation().getLineNr()
                                    + ": YAML aliases are not supported.",
                            "Write the value out, or quote it if it begins with *.");
                }
            }
        }
    }

    private static SoakException explain(String name, JsonProcessingException error) {
        if (error.getCause() instanceof MarkedYAMLException marked && marked.getProblemMark() != null) {
            return SoakException.badInput(
                    name + ", line " + (marked.getProblemMark().getLine() + 1) + ": "
                            + Format.oneLine(marked.getProblem()) + ".",
                    "Indent with spaces, put a space after each colon, and quote a value that holds : or #.");
        }
        String line = error.getLocation() == null
                ? ""
                : ", line " + error.getLocation().getLineNr();
        if (Throwables.getRootCause(error) instanceof NumberFormatException) {
            return SoakException.badInput(
                    name + line + ": a number or an escape cannot be read.",
                    "Write numbers in digits, and put text in single quotes.");
        }
        if (error.getCause() != null) {
            return SoakException.badInput(name + " is not text in UTF-8 or UTF-16.", "Save it as UTF-8.");
        }
        return SoakException.badInput(
                name + line + ": " + Format.oneLine(error.getOriginalMessage()) + ".",
                "Write each key once, at most " + DEEPEST + " levels deep.");
    }
}
