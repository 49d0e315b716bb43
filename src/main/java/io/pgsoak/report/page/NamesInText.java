package io.pgsoak.report.page;

import com.google.common.base.Splitter;
import com.google.common.net.InetAddresses;
import io.pgsoak.model.RelationNames;
import io.pgsoak.report.page.Aliases.Kind;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Finds names in sentences: by where pgsoak's and the server's wording puts them, which stored runs of every release have in
 * common, and wherever else a name that was found once comes again.
 */
final class NamesInText {
    private static final String QUOTED = "\"(?:[^\"]|\"\")++\"";
    private static final String IDENTIFIER = "(?:" + QUOTED + "|[\\p{L}_][\\p{L}\\p{N}_$]*+)";
    private static final String WORD_START = "(?<![\\p{L}\\p{N}_$])";
    private static final String WORD_END = "(?![\\p{L}\\p{N}_$])";
    private static final Pattern QUALIFIED = Pattern.compile("(" + IDENTIFIER + ")\\.(.+)", Pattern.DOTALL);

    /** Its one group is a name of that kind. */
    private record Place(Kind kind, Pattern pattern) {
        Place(Kind kind, String regex) {
            this(kind, Pattern.compile(regex, Pattern.DOTALL));
        }
    }

    /** These may hold anything, names too, so they go first and as a whole. */
    private static final List<Place> QUOTATIONS = List.of(
            new Place(Kind.STATEMENT, "`([^`]*+)`"),
            new Place(Kind.MESSAGE, WORD_START + "'(.*?)' \\(SQLSTATE"),
            new Place(Kind.STATEMENT, "\\bSQL '(.*)'"),
            new Place(Kind.NAME, "\\bProcess \\d+ \\('(.*?)'\\)"),
            new Place(Kind.NAME, "(?:prepared transaction|ROLLBACK PREPARED) E?'((?:[^']|'')*+)'"));

    private static final List<Place> PLACES = List.of(
            new Place(Kind.HOST, "(?i)\\b[a-z][a-z0-9+]{1,20}://([^\\s'\"]+)"),
            new Place(Kind.SLOT, "(?:The slot |pg_drop_replication_slot\\(')(?!keeps )(\\w+)"),
            new Place(Kind.DATABASE, "\\bin database (" + IDENTIFIER + ")"),
            new Place(Kind.ROLE, "\\bGRANT .*? TO (" + IDENTIFIER + ");"),
            new Place(Kind.ROLE, "\\bfor (?:role|user) (" + IDENTIFIER + ")"),
            new Place(Kind.SCHEMA, "(?:IN SCHEMA|for schema) (" + IDENTIFIER + ")"),
            new Place(Kind.TABLE, "(?:with a lock on|with a row of) (" + IDENTIFIER + ")\\. The longest"),
            new Place(Kind.TABLE, "\\bfor (?:table|relation|view|sequence|function|database) (" + IDENTIFIER + ")"),
            new Place(Kind.NAME, "(?:into the column| ALTER) (" + IDENTIFIER + ") (?:of|TYPE) "),
            new Place(Kind.NAME, "(?:The gauge |sampling\\.queries\\.|\\bm(?:in|ax)Query\\.)([\\w-]+)"),
            new Place(
                    Kind.SCRIPT,
                    "(?:\\bmaxP99ByType\\.|percentile of latency of )(?!(?:new_order|payment|order_status|delivery|stock_level)\\b)([\\w-]+)"),
            new Place(Kind.SCRIPT, "^pgbench (?!tpcb-like|simple-update|select-only)([\\w-]+)"),
            new Place(Kind.NAME, WORD_START + "'(?!pgsoak[ ']|(?:-?[\\d.]+ ?[A-Za-z]{0,3}|on|off)')(.+?)'" + WORD_END),
            new Place(
                    Kind.NAME,
                    "(?<![\\p{L}\\p{N}_$/.)\\x{F0000}-\\x{10FFFF}])(/(?!proc/|sys/|api/)[^\\s,;:]*[^\\s,;:.)])"),
            new Place(Kind.HOST, "(?<![\\w.:-])([A-Za-z][\\w.-]{0,252}(?<!\\.sql|\\.java))(?=:\\d{1,7}(?!:?\\w))"));

    private static final Pattern SESSION = Pattern.compile("(?<=\\bpid \\d{1,10} \\()(?:[^()]|\\([^()]*+\\))++(?=\\))");

    /** What is said of a session besides its application or its role. */
    private static final Pattern ABOUT_SESSION = Pattern.compile(
            "active|idle( in transaction( \\(aborted\\))?)?|unknown|analyzing|client backend|walsender|(autovacuum|parallel) worker|pgsoak [a-z ]+");

    private static final Pattern ADDRESS = Pattern.compile(
            "(?<![\\w.])(?:\\d{1,3}(?:\\.\\d{1,3}){3}|(?:\\p{XDigit}{0,4}:){2,7}\\p{XDigit}{1,4})(?!\\w)");

    private static final Pattern DOTTED_OR_QUOTED =
            Pattern.compile(WORD_START + "(?:" + IDENTIFIER + "(?:\\." + IDENTIFIER + ")++|" + QUOTED + ")");

    /** Catalogs, settings, pgsoak's keys and files. */
    private static final Pattern PUBLIC = Pattern.compile(
            "(pg_\\w+|information_schema|toast|auto_explain|citus|pgstattuple|fileSystem|workload|target|sampling|alerts|limits|guard|experiment|maxP99ByType|minQuery|maxQuery)\\.[\\w.]+"
                    + "|store\\.(url|schema|keep\\w+)|\\w+\\.java|(postgresql|postgresql\\.auto)\\.conf|\\w+\\.(UTF|utf8)");

    private final Aliases aliases;
    private final Set<String> commonWords;
    private final Map<String, String> done = new HashMap<>();
    private Pattern known = Pattern.compile("(?!)");

    /** Takes the words that every report has. A name that is one of them is replaced only where it stands as a name. */
    NamesInText(Aliases aliases, Set<String> commonWords) {
        this.aliases = aliases;
        this.commonWords = commonWords;
    }

    /** From now on, the names found so far are replaced wherever they occur. */
    void useKnownNames() {
        done.clear();
        known = Pattern.compile(aliases.marks().keySet().stream()
                .filter(name -> !commonWords.contains(name) && !Aliases.hasMarks(name))
                .filter(name -> name.codePoints().anyMatch(Character::isLetter))
                .sorted(Comparator.comparingInt(String::length).reversed())
                .map(name -> "|" + Pattern.quote(name))
                .collect(Collectors.joining("", WORD_START + "(?:(?!)", ")" + WORD_END)));
    }

    /** Returns the text with marks in place of its names. */
    String text(String text) {
        return done.computeIfAbsent(text, this::replace);
    }

    /** A name such as {@code public."My table"}, with the marks of its schema and of itself. */
    String relation(Kind kind, String label) {
        String name = RelationNames.ownerOf(label);
        Matcher parts = QUALIFIED.matcher(name);
        if (name.startsWith("(") || RelationNames.isCatalog(name)) {
            return label;
        }
        if (!parts.matches()) {
            return identifier(kind, name) + label.substring(name.length());
        }
        String marked = identifier(Kind.SCHEMA, parts.group(1)) + "." + identifier(kind, parts.group(2));
        aliases.equate(name, marked);
        return marked + label.substring(name.length());
    }

    boolean isCommon(String word) {
        return commonWords.contains(word);
    }

    private String replace(String original) {
        String text = original;
        for (Place place : QUOTATIONS) {
            text = replace(text, place);
        }
        text = replace(text, SESSION, this::session);
        // One of several words must not be taken apart by the rules that follow.
        text = replace(text, known, name -> name.matches("\\w+") ? name : aliases.mark(Kind.NAME, name));
        for (Place place : PLACES) {
            text = replace(text, place);
        }
        text = replace(
                text, ADDRESS, found -> InetAddresses.isInetAddress(found) ? aliases.mark(Kind.HOST, found) : found);
        text = replace(
                text,
                DOTTED_OR_QUOTED,
                found -> PUBLIC.matcher(found).matches()
                        ? found
                        : relation(found.matches(QUOTED) ? Kind.NAME : Kind.TABLE, found));
        return replace(text, known, name -> aliases.mark(Kind.NAME, name));
    }

    private String session(String about) {
        return Splitter.on(", ")
                .splitToStream(about)
                .map(part -> ABOUT_SESSION.matcher(part).matches() ? part : aliases.mark(Kind.APPLICATION, part))
                .collect(Collectors.joining(", "));
    }

    private String identifier(Kind kind, String name) {
        return aliases.mark(
                kind,
                name.matches(QUOTED) ? name.substring(1, name.length() - 1).replace("\"\"", "\"") : name);
    }

    private String replace(String text, Place place) {
        return place.pattern
                .matcher(text)
                .replaceAll(found -> Matcher.quoteReplacement(text.substring(found.start(), found.start(1))
                        + identifier(place.kind, found.group(1))
                        + text.substring(found.end(1), found.end())));
    }

    private static String replace(String text, Pattern pattern, UnaryOperator<String> replacement) {
        return pattern.matcher(text).replaceAll(found -> Matcher.quoteReplacement(replacement.apply(found.group())));
    }
}
