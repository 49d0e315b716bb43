package io.pgsoak.config.othertools;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.model.Format;
import io.pgsoak.model.Secrets;
import io.pgsoak.model.SoakException;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.postgresql.PGProperty;

/** The names of the keys in which a tool says which database it tests, and as whom. */
record LoginKeys(String kind, String url, String user) {
    private static final Pattern POSTGRES = Pattern.compile("(?is)(?:jdbc:)?postgres(?:ql)?:([^?]*)(?:\\?(.*))?");
    private static final Pattern SCHEME = Pattern.compile("(?i)jdbc:[\\w-]{1,30}(?=:)");

    /** Refuses a file for another database. One without a URL leaves the target as it is. */
    void translate(ImportedKeys keys, ImportedConfig translation) {
        keys.text(kind).filter(name -> !name.matches("(?i)postgres(ql)?")).ifPresent(name -> {
            throw name.matches("(?is)\\W*postgres(ql)?\\b.*")
                    ? keys.wrong(kind, "postgres, without quotes or a comment")
                    : otherDatabase(kind + " is " + Format.quote(Secrets.mask(name)));
        });
        keys.text(url).ifPresent(address -> {
            String complete = complete(address, keys);
            translation.setSecret("target.url", complete, masked(complete), url + ", " + user + ", password");
        });
        keys.text("driver")
                .filter(name -> !name.toLowerCase(Locale.ROOT).contains("postgres"))
                .ifPresent(name -> {
                    throw otherDatabase("driver is " + Format.quote(Secrets.mask(name)));
                });
    }

    private String complete(String address, ImportedKeys keys) {
        Matcher parts = POSTGRES.matcher(address);
        if (!parts.matches()) {
            Matcher scheme = SCHEME.matcher(address);
            throw scheme.lookingAt()
                    ? otherDatabase(url + " begins with " + scheme.group())
                    : SoakException.badInput(
                            url + " is no JDBC URL.", "Write it like jdbc:postgresql://host:5432/database.");
        }
        // The URL's own parameters come last, and win, as they do with the driver.
        List<String> parameters = new ArrayList<>();
        keys.text(user).ifPresent(name -> parameters.add("user=" + URLEncoder.encode(name, UTF_8)));
        keys.exact("password").ifPresent(secret -> parameters.add("password=" + URLEncoder.encode(secret, UTF_8)));
        for (String parameter : Splitter.on('&').omitEmptyStrings().split(requireNonNullElse(parts.group(2), ""))) {
            String name = parameter.replaceFirst("(?s)=.*", "");
            if (PGProperty.forName(name) != null) {
                parameters.add(parameter);
            } else {
                // The driver passes over what it does not know.
                keys.leaveUnused(parameter.contains("=") ? url + "/" + name : "");
            }
        }
        // The driver also takes a database alone, on this machine.
        String place = parts.group(1).startsWith("//")
                ? parts.group(1)
                : "//localhost/" + parts.group(1).replaceFirst("^/", "");
        // Without a dollar sign, nothing in it can be taken for an environment variable.
        return ("jdbc:postgresql:" + place + (parameters.isEmpty() ? "" : "?" + String.join("&", parameters)))
                .replace("$", "%24");
    }

    private static String masked(String url) {
        try {
            return ConnectionString.parse(url, Map.of()).toString();
        } catch (SoakException e) {
            // It is refused later, unless --url replaces it.
            return Secrets.MASK;
        }
    }

    private static SoakException otherDatabase(String evidence) {
        return SoakException.badInput(
                "It is for another database: " + evidence + ".", "pgsoak tests PostgreSQL only. Give a file for that.");
    }
}
