package io.pgsoak.load.psql;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.pgsoak.load.workload.SetUp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * The files of a set-up, which have been read through once and hold nothing that pgsoak would refuse.
 *
 * @param digest of their text, and of what is to be written into it
 * @param matches whether one of their statements has what was looked for
 */
public record SetUpFiles(Request request, String digest, boolean matches, long chars, Map<Path, String> versions) {
    public static final int MAX_FILES = 1000;

    /** The settings are checked several times over, and a dump may be gigabytes. */
    private static final Cache<Request, SetUpFiles> CHECKED =
            CacheBuilder.newBuilder().maximumSize(100).build();

    /**
     * What to read.
     *
     * @param verbatim whether no variable is written into quotes
     * @param salt what goes into the digest after the text
     */
    public record Request(
            List<String> files, Map<String, String> variables, boolean verbatim, String salt, Pattern lookFor) {}

    public static SetUpFiles check(Request request) {
        SetUpFiles known = CHECKED.getIfPresent(request);
        if (known != null
                && known.versions.entrySet().stream()
                        .allMatch(file -> file.getValue().equals(version(file.getKey())))) {
            return known;
        }
        Survey survey = new Survey(request.lookFor);
        request.files.forEach(new PsqlInterpreter(request.variables, request.verbatim, null, survey)::run);
        SetUpFiles files = new SetUpFiles(
                request,
                survey.hasher.putString(request.salt, UTF_8).hash().toString(),
                survey.matches,
                survey.chars,
                survey.versions);
        CHECKED.put(request, files);
        return files;
    }

    /** Takes the schema that comes first on the session's search path. */
    public void run(SetUp.Session session, String schema) throws SQLException {
        PsqlInterpreter interpreter = new PsqlInterpreter(
                request.variables, request.verbatim, new PsqlSession(session, schema), new PsqlInterpreter.Listener() {
                    @Override
                    public void advanced(long charsSoFar) {
                        session.progress((double) charsSoFar / (double) chars);
                    }
                });
        request.files.forEach(interpreter::run);
    }

    private static String version(Path file) {
        try {
            return Files.readAttributes(file, "size,lastModifiedTime,fileKey").toString();
        } catch (IOException e) {
            return "";
        }
    }

    private static final class Survey implements PsqlInterpreter.Listener {
        final Hasher hasher = Hashing.sha256().newHasher();
        final Map<Path, String> versions = new HashMap<>();
        final Pattern lookFor;
        boolean matches;
        long chars;

        Survey(Pattern lookFor) {
            this.lookFor = lookFor;
        }

        @Override
        public void opened(Path file) {
            versions.put(file, version(file));
        }

        @Override
        public void read(String text) {
            hasher.putString(text, UTF_8);
            chars += text.length();
        }

        @Override
        public void statement(String sql) {
            matches = matches || lookFor.matcher(sql).find();
        }
    }
}
