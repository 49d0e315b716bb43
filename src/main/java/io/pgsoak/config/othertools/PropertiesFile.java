package io.pgsoak.config.othertools;

import com.google.common.base.CharMatcher;
import io.pgsoak.model.SoakException;
import java.io.IOException;
import java.io.StringReader;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Java properties as BenchmarkSQL's users write them, with comment lines that begin with two slashes. */
final class PropertiesFile {
    private static final Pattern ASSIGNMENT = Pattern.compile("[\\w.-]++\\s*+=");
    private static final Pattern KNOWN = Pattern.compile(
            "(?m)^[ \\t]*+(conn|db|driver|warehouses|terminals|sutThreads|runMins|runTxnsPerTerminal)[ \\t]*+=");
    /** Properties may have colons too. No YAML of pgsoak's has these keys. */
    private static final Pattern DISTINCTIVE =
            Pattern.compile("(?m)^(conn|sutThreads|runMins|runTxnsPerTerminal)[ \\t]*+[=:]");

    private PropertiesFile() {}

    static boolean isBenchmarkSql(String text) {
        boolean beginsLikeOne = text.lines()
                .map(String::strip)
                .filter(line ->
                        !line.isEmpty() && !line.startsWith("#") && !line.startsWith("!") && !line.startsWith("//"))
                .limit(1)
                .anyMatch(line -> ASSIGNMENT.matcher(line).lookingAt());
        return DISTINCTIVE.matcher(text).find()
                || (beginsLikeOne && KNOWN.matcher(text).find());
    }

    static ImportedKeys read(String text) {
        String clean = text.lines()
                .filter(line -> !line.stripLeading().startsWith("//"))
                .map(PropertiesFile::trim)
                .collect(Collectors.joining("\n"));
        Properties properties = new Properties();
        try {
            properties.load(new StringReader(clean));
        } catch (IOException | IllegalArgumentException e) {
            throw SoakException.badInput(
                    "It has a \\u that four hexadecimal digits do not follow.", "Write a backslash as two.");
        }
        Map<String, String> values = new TreeMap<>();
        properties.stringPropertyNames().forEach(key -> values.put(key, properties.getProperty(key, "")));
        return new ImportedKeys(values);
    }

    /** A space at the end counts only after a backslash. */
    private static String trim(String line) {
        String trimmed = line.stripTrailing();
        int backslashes = trimmed.length()
                - CharMatcher.is('\\').trimTrailingFrom(trimmed).length();
        return backslashes % 2 == 1 && trimmed.length() < line.length()
                ? line.substring(0, trimmed.length() + 1)
                : trimmed;
    }
}
