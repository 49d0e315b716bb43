package io.pgsoak;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A page of the docs, taken apart. */
record Manual(Path path, String text) {
    static List<Manual> pages() throws IOException {
        try (Stream<Path> docs = Files.walk(Path.of("docs"))) {
            return Stream.concat(
                            Stream.of(Path.of("README.md")),
                            docs.filter(file -> file.toString().endsWith(".md")).sorted())
                    .map(Manual::at)
                    .toList();
        }
    }

    static Manual at(Path path) {
        try {
            return new Manual(path, Files.readString(path));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The targets of its links and pictures, but for those on the web. */
    List<String> links() {
        return find("\\]\\((?!https?:)([^)]+)\\)", prose());
    }

    /** What a link to each heading ends in. */
    List<String> anchors() {
        return find("(?m)^#+ (.+)$", prose()).stream()
                .map(heading -> heading.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }

    /** What stands between single backticks. */
    List<String> spans() {
        return find("`([^`]+)`", prose());
    }

    List<String> blocks(String language) {
        return find("(?ms)^```" + language + "\n(.*?)^```", text);
    }

    @Override
    public String toString() {
        return path.toString();
    }

    static List<String> find(String regex, String text) {
        return Pattern.compile(regex)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    private String prose() {
        return text.replaceAll("(?ms)^```.*?^```", "");
    }
}
