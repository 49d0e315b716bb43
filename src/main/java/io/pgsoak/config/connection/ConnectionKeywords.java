package io.pgsoak.config.connection;

import io.pgsoak.config.tree.Spelling;
import io.pgsoak.model.SoakException;
import io.pgsoak.model.Words;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.postgresql.PGProperty;

/** libpq's keywords and environment variables, and what the JDBC driver calls them. */
final class ConnectionKeywords {
    private static final Map<String, String> VARIABLES = Map.ofEntries(
            Map.entry("host", "PGHOST"),
            Map.entry("port", "PGPORT"),
            Map.entry("dbname", "PGDATABASE"),
            Map.entry("user", "PGUSER"),
            Map.entry("password", "PGPASSWORD"),
            Map.entry(ConnectionString.PASSWORD_FILE, "PGPASSFILE"),
            Map.entry("options", "PGOPTIONS"),
            Map.entry("application_name", "PGAPPNAME"),
            Map.entry("sslmode", "PGSSLMODE"),
            Map.entry("sslcert", "PGSSLCERT"),
            Map.entry("sslkey", "PGSSLKEY"),
            Map.entry("sslrootcert", "PGSSLROOTCERT"),
            Map.entry("channel_binding", "PGCHANNELBINDING"),
            Map.entry("connect_timeout", "PGCONNECT_TIMEOUT"),
            Map.entry("target_session_attrs", "PGTARGETSESSIONATTRS"));

    private static final Map<String, String> RENAMED = Map.of(
            "application_name", "ApplicationName",
            "connect_timeout", "connectTimeout",
            "channel_binding", "channelBinding",
            "gssencmode", "gssEncMode",
            "sslnegotiation", "sslNegotiation",
            "krbsrvname", "kerberosServerName",
            "require_auth", "requireAuth",
            "target_session_attrs", "targetServerType");

    private static final Map<String, String> SERVER_TYPES = Map.of(
            "read-write", "primary",
            "read-only", "secondary",
            "standby", "secondary",
            "prefer-standby", "preferSecondary");

    /** Keywords that the driver has no use for: it always speaks UTF-8, and pgsoak always asks for keep-alives. */
    private static final Set<String> IGNORED = Set.of(
            "client_encoding",
            "fallback_application_name",
            "keepalives",
            "keepalives_idle",
            "keepalives_interval",
            "keepalives_count",
            "sslcompression",
            "sslsni");

    private static final List<String> SSL_MODES =
            List.of("disable", "allow", "prefer", "require", "verify-ca", "verify-full");

    private ConnectionKeywords() {}

    static void fillIn(Map<String, String> keywords, Map<String, String> environment) {
        VARIABLES.forEach((keyword, variable) -> {
            String value = environment.getOrDefault(variable, "");
            if (!value.isEmpty() && !keywords.containsKey(RENAMED.getOrDefault(keyword, keyword))) {
                keywords.putIfAbsent(keyword, value);
            }
        });
    }

    /** The driver's properties for keywords of either kind. The driver itself would ignore a misspelt one. */
    static Map<String, String> toDriver(Map<String, String> keywords) {
        Map<String, String> properties = new HashMap<>();
        keywords.forEach((keyword, value) -> {
            String name = RENAMED.getOrDefault(keyword, keyword);
            if (name.equals("service")) {
                throw SoakException.badInput(
                        "target.url names a service, and pgsoak reads no service file.",
                        "Give the host, database and user.");
            }
            if (PGProperty.forName(name) != null || name.equals(ConnectionString.PASSWORD_FILE)) {
                properties.put(name, name.equals("targetServerType") ? SERVER_TYPES.getOrDefault(value, value) : value);
            } else if (!IGNORED.contains(name)) {
                throw unknown(keyword);
            }
        });
        if (!SSL_MODES.contains(properties.getOrDefault("sslmode", "prefer"))) {
            throw SoakException.badInput(
                    "target.url (or PGSSLMODE) has an unknown sslmode.",
                    "Use one of " + String.join(", ", SSL_MODES) + ".");
        }
        return properties;
    }

    private static SoakException unknown(String keyword) {
        Set<String> known = new TreeSet<>(VARIABLES.keySet());
        Arrays.stream(PGProperty.values()).map(PGProperty::getName).forEach(known::add);
        return SoakException.badInput(
                "target.url has the unknown parameter " + Words.quote(keyword) + ".",
                "Did you mean " + Spelling.nearest(keyword, known) + "?");
    }
}
