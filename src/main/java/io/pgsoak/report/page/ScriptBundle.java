package io.pgsoak.report.page;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Joins the page's ES modules into one script, so that a report is a single file. A module may use only
 * {@code import { a, b } from "./name.js";} and {@code export} before a declaration.
 */
final class ScriptBundle {
    private static final Pattern IMPORT = Pattern.compile("(?m)^import (\\{[^}]*}) from \"\\./([a-z]+)\\.js\";$");
    private static final Pattern EXPORT =
            Pattern.compile("(?m)^export ((?:async function|function|const|class) (\\w+))");

    private final Set<String> added = new HashSet<>();
    private final StringBuilder script = new StringBuilder("const modules = {};\n");

    private ScriptBundle() {}

    /** A module, after all that it imports. */
    static String of(String module) {
        ScriptBundle bundle = new ScriptBundle();
        bundle.add(module);
        return bundle.script.toString();
    }

    static String resource(String name) {
        try (InputStream in = requireNonNull(ScriptBundle.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), UTF_8).replace("\r\n", "\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void add(String module) {
        if (!added.add(module)) {
            return;
        }
        String source = resource(module + ".js");
        IMPORT.matcher(source).results().forEach(found -> add(found.group(2)));
        String exported =
                EXPORT.matcher(source).results().map(found -> found.group(2)).collect(Collectors.joining(", "));
        String body = EXPORT.matcher(IMPORT.matcher(source).replaceAll("const $1 = modules.$2;"))
                .replaceAll("$1");
        script.append("modules.")
                .append(module)
                .append(" = (() => {\n")
                .append(body)
                .append("return { ")
                .append(exported)
                .append(" };\n})();\n");
    }
}
