package io.pgsoak.config.connection;

import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Looks up a service in libpq's service files. No error repeats a line, which may hold a password. */
final class ServiceFiles {
    /** libpq has one of these built in: that of Debian, of the RPMs, or of a build from source. */
    private static final List<String> SYSTEM_DIRECTORIES =
            List.of("/etc/postgresql-common", "/etc/sysconfig/pgsql", "/usr/local/pgsql/etc");

    private ServiceFiles() {}

    /** The keywords of the service, from the first file that has it. */
    static Map<String, String> find(String service, ClientEnvironment environment) {
        List<String> files = new ArrayList<>();
        Optional<String> named = environment.variable("PGSERVICEFILE");
        if (named.isPresent() && environment.files().apply(named.get()).isEmpty()) {
            throw SoakException.badInput(
                    "The service file " + Format.oneLine(named.get()) + " does not exist.", "Check PGSERVICEFILE.");
        }
        named.or(() -> environment.variable("HOME").map(home -> home + "/.pg_service.conf"))
                .ifPresent(files::add);
        environment
                .variable("PGSYSCONFDIR")
                .map(List::of)
                .orElse(SYSTEM_DIRECTORIES)
                .forEach(directory -> files.add(directory + "/pg_service.conf"));
        for (String file : files) {
            Optional<Map<String, String>> found =
                    environment.files().apply(file).flatMap(text -> section(service, file, text));
            if (found.isPresent()) {
                return found.get();
            }
        }
        throw SoakException.badInput(
                "target.url (or PGSERVICE) names the service " + Format.quote(service) + ", which is not defined.",
                "Begin its keywords with a line [" + Format.oneLine(service) + "] in "
                        + Format.oneLine(String.join(" or ", files)) + ".");
    }

    private static Optional<Map<String, String>> section(String service, String file, String text) {
        List<String> lines = text.lines().map(String::strip).toList();
        int at = 0;
        while (at < lines.size() && !lines.get(at).startsWith("[" + service + "]")) {
            at++;
        }
        if (at == lines.size()) {
            return Optional.empty();
        }
        Map<String, String> keywords = new LinkedHashMap<>();
        for (at++; at < lines.size() && !lines.get(at).startsWith("["); at++) {
            String line = lines.get(at);
            if (line.isEmpty() || line.startsWith("#")) {
                continue;
            }
            String keyword = line.substring(0, Math.max(0, line.indexOf('=')));
            if (keyword.equals("service")) {
                throw wrong(file, at, "a service cannot name another");
            }
            if (!keyword.matches("\\w+")) {
                throw wrong(file, at, "it is not KEYWORD=VALUE");
            }
            if (!ConnectionKeywords.isKnown(keyword)) {
                throw wrong(file, at, "its keyword is unknown");
            }
            keywords.putIfAbsent(keyword, line.substring(keyword.length() + 1));
        }
        return Optional.of(keywords);
    }

    private static SoakException wrong(String file, int index, String problem) {
        return SoakException.badInput(
                "The service file " + Format.oneLine(file) + ", line " + (index + 1) + ": " + problem + ".",
                "Write it like host=db1, with no space around the =. A comment begins with #.");
    }
}
