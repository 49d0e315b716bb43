package io.pgsoak.testing;

import com.fasterxml.jackson.databind.JsonNode;
import io.pgsoak.config.Yaml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The files in {@code examples}. */
public final class Examples {
    private Examples() {}

    /** A file's keys as assignments, and then some more, which win. */
    public static String[] keys(String file, String... more) throws IOException {
        JsonNode tree = Yaml.parse(file, Files.readAllBytes(Path.of("examples", file)));
        return Stream.concat(flatten("", tree), Stream.of(more)).toArray(String[]::new);
    }

    private static Stream<String> flatten(String prefix, JsonNode group) {
        return group.properties().stream()
                .flatMap(key -> key.getValue().isObject()
                        ? flatten(prefix + key.getKey() + ".", key.getValue())
                        : Stream.of(prefix + key.getKey() + "="
                                + (key.getValue().isTextual() ? key.getValue().asText() : key.getValue())));
    }
}
