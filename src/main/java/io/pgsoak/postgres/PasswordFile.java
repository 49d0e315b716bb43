package io.pgsoak.postgres;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** libpq's password file. The driver's own reader takes it whatever its mode, and finds it only through a global property. */
final class PasswordFile {
    private static final String FIELD = "((?:\\\\.|[^:\\\\])*+)";
    private static final Pattern LINE = Pattern.compile("(?!#)" + (FIELD + ":").repeat(4) + "((?:\\\\.|[^:])*+)");

    private PasswordFile() {}

    /** The password of the first line that fits. A file that does not exist has none. */
    static Optional<String> find(Path file, String host, int port, String database, String user) throws IOException {
        if (!Files.exists(file)) {
            return Optional.empty();
        }
        ClientFiles.requirePrivatePasswords(file);
        List<String> wanted = List.of(host, Integer.toString(port), database, user);
        return ClientFiles.text(file, "the password file")
                .lines()
                .map(LINE::matcher)
                .filter(Matcher::lookingAt)
                .filter(line -> IntStream.range(0, wanted.size())
                        .allMatch(field -> line.group(field + 1).equals("*")
                                || unescape(line.group(field + 1)).equals(wanted.get(field))))
                .map(line -> unescape(line.group(wanted.size() + 1)))
                .findFirst();
    }

    private static String unescape(String field) {
        return field.replaceAll("\\\\(.)", "$1");
    }
}
