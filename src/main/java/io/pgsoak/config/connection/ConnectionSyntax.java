package io.pgsoak.config.connection;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import io.pgsoak.model.SoakException;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits a URL or a libpq {@code key=value} string into libpq's keywords. No error repeats the text. */
final class ConnectionSyntax {
    private static final Pattern URL =
            Pattern.compile("(?is)(jdbc:)?postgres(?:ql)?://([^/?]*)(?:/([^?]*))?(?:\\?(.*))?");
    private static final Pattern HOST_AND_PORT = Pattern.compile("(?s)(?:\\[([^]]*)]|([^:]*))(?::(.*))?");
    private static final Pattern PAIR =
            Pattern.compile("(?s)\\G\\s*(\\w+)\\s*=\\s*(?:'((?:[^'\\\\]|\\\\.)*+)'|(?!')((?:[^\\s\\\\]|\\\\.)*+))");
    private static final Pattern OTHER_SCHEME =
            Pattern.compile("(?s)((?:jdbc:)?[a-zA-Z][\\w+]{0,30})(?<!postgresql|postgres)://.*");

    private ConnectionSyntax() {}

    static Map<String, String> parse(String text) {
        if (text.isEmpty()) {
            throw SoakException.badInput(
                    "target.url is empty.", "Give a URL, or leave the key out for a private server.");
        }
        Matcher url = URL.matcher(text);
        if (url.matches()) {
            return url(url);
        }
        Matcher other = OTHER_SCHEME.matcher(text);
        if (other.matches()) {
            throw wrong("begins with " + other.group(1) + "://, which is not PostgreSQL");
        }
        return pairs(text);
    }

    private static Map<String, String> url(Matcher url) {
        boolean jdbc = url.group(1) != null;
        String authority = url.group(2);
        String database = requireNonNullElse(url.group(3), "");
        String query = requireNonNullElse(url.group(4), "");
        int at = authority.lastIndexOf('@');
        if (database.contains("@") || query.matches("(?s)[^=]*@.*")) {
            throw SoakException.badInput(
                    "target.url has an @ after its host.",
                    "In a password, write / as %2F, ? as %3F and % as %25, or put it in PGPASSWORD.");
        }
        Map<String, String> keywords = new LinkedHashMap<>();
        if (at >= 0) {
            List<String> login = Splitter.on(':').limit(2).splitToList(authority.substring(0, at));
            keywords.put("user", decode(login.get(0), false));
            keywords.put("password", login.size() > 1 ? decode(login.get(1), false) : "");
        }
        List<String> hosts = new ArrayList<>();
        List<String> ports = new ArrayList<>();
        for (String address : Splitter.on(',').split(authority.substring(at + 1))) {
            Matcher parts = HOST_AND_PORT.matcher(address);
            checkState(parts.matches());
            hosts.add(decode(requireNonNullElse(parts.group(1), parts.group(2)), false));
            ports.add(requireNonNullElse(parts.group(3), ""));
        }
        keywords.put("host", String.join(",", hosts));
        keywords.put("port", String.join(",", ports));
        keywords.put("dbname", decode(database, jdbc));
        keywords.values().removeIf(String::isEmpty);
        for (String parameter : Splitter.on('&').omitEmptyStrings().split(query)) {
            List<String> pair = Splitter.on('=').limit(2).splitToList(parameter);
            if (pair.size() == 1 && !parameter.equals("ssl")) {
                throw wrong("has a parameter without =");
            }
            String keyword = decode(pair.get(0), jdbc);
            String value = pair.size() == 1 ? "true" : decode(pair.get(1), jdbc);
            if (!jdbc && keyword.equals("ssl") && value.equals("true")) {
                keywords.put("sslmode", "require");
            } else if (!jdbc || !value.isEmpty()) {
                keywords.put(keyword, value);
            }
        }
        return keywords;
    }

    private static Map<String, String> pairs(String text) {
        Map<String, String> keywords = new LinkedHashMap<>();
        Matcher pair = PAIR.matcher(text);
        int end = 0;
        while (pair.find()) {
            keywords.put(
                    pair.group(1),
                    requireNonNullElse(pair.group(2), pair.group(3)).replaceAll("(?s)\\\\(.)", "$1"));
            end = pair.end();
        }
        if (end != text.length()) {
            throw wrong("is neither a PostgreSQL URL nor key=value pairs");
        }
        return keywords;
    }

    /** A plus sign is a space to the JDBC driver, but itself to libpq. */
    private static String decode(String text, boolean plusIsSpace) {
        try {
            return URLDecoder.decode(plusIsSpace ? text : text.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException e) {
            throw SoakException.badInput(
                    "target.url has a % that begins no escape.", "Write % as %25, or put the password in PGPASSWORD.");
        }
    }

    static SoakException wrong(String problem) {
        return SoakException.badInput(
                "target.url " + problem + ".",
                "Write it like postgres://user:password@host:5432/database or 'host=... dbname=... user=...'.");
    }
}
