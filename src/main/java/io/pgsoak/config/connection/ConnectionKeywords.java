package io.pgsoak.config.connection;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableBiMap;
import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import io.pgsoak.model.Spelling;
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
            Map.entry("hostaddr", "PGHOSTADDR"),
            Map.entry("port", "PGPORT"),
            Map.entry("dbname", "PGDATABASE"),
            Map.entry("user", "PGUSER"),
            Map.entry("password", "PGPASSWORD"),
            Map.entry(ConnectionString.PASSWORD_FILE, "PGPASSFILE"),
            Map.entry("options", "PGOPTIONS"),
            Map.entry("application_name", "PGAPPNAME"),
            Map.entry("sslmode", "PGSSLMODE"),
            Map.entry("sslnegotiation", "PGSSLNEGOTIATION"),
            Map.entry("sslcert", "PGSSLCERT"),
            Map.entry("sslcertmode", "PGSSLCERTMODE"),
            Map.entry("sslkey", "PGSSLKEY"),
            Map.entry("sslrootcert", "PGSSLROOTCERT"),
            Map.entry("sslcrl", "PGSSLCRL"),
            Map.entry("sslcrldir", "PGSSLCRLDIR"),
            Map.entry("sslsni", "PGSSLSNI"),
            Map.entry("ssl_min_protocol_version", "PGSSLMINPROTOCOLVERSION"),
            Map.entry("ssl_max_protocol_version", "PGSSLMAXPROTOCOLVERSION"),
            Map.entry("channel_binding", "PGCHANNELBINDING"),
            Map.entry("require_auth", "PGREQUIREAUTH"),
            Map.entry("requirepeer", "PGREQUIREPEER"),
            Map.entry("gssencmode", "PGGSSENCMODE"),
            Map.entry("krbsrvname", "PGKRBSRVNAME"),
            Map.entry("connect_timeout", "PGCONNECT_TIMEOUT"),
            Map.entry(ConnectionString.SESSION_KIND, "PGTARGETSESSIONATTRS"),
            Map.entry("load_balance_hosts", "PGLOADBALANCEHOSTS"));

    private static final ImmutableBiMap<String, String> RENAMED = ImmutableBiMap.of(
            "application_name", "ApplicationName",
            "connect_timeout", "connectTimeout",
            "channel_binding", "channelBinding",
            "gssencmode", "gssEncMode",
            "sslnegotiation", "sslNegotiation",
            "krbsrvname", "kerberosServerName",
            "require_auth", "requireAuth");

    /** The driver's {@code targetServerType} as {@code target_session_attrs}. Empty is pgsoak's default. */
    private static final Map<String, String> SERVER_TYPES = Map.of(
            "primary", "read-write",
            "master", "read-write",
            "secondary", "read-only",
            "slave", "read-only",
            "preferSecondary", "prefer-standby",
            "preferSlave", "prefer-standby",
            "preferPrimary", "");

    /** Keywords that the driver has no use for: it always speaks UTF-8, and pgsoak always asks for keep-alives. */
    private static final Set<String> IGNORED = Set.of(
            "client_encoding",
            "fallback_application_name",
            "keepalives",
            "keepalives_idle",
            "keepalives_interval",
            "keepalives_count",
            "tcp_user_timeout",
            "sslcompression");

    private static final List<String> TLS_VERSIONS = List.of("TLSv1", "TLSv1.1", "TLSv1.2", "TLSv1.3");

    private static final Map<String, List<String>> CHOICES = Map.of(
            "sslmode",
            List.of("disable", "allow", "prefer", "require", "verify-ca", "verify-full"),
            "sslcertmode",
            List.of("disable", "allow"),
            "ssl_min_protocol_version",
            TLS_VERSIONS,
            "ssl_max_protocol_version",
            TLS_VERSIONS,
            ConnectionString.SESSION_KIND,
            List.of("any", "read-write", "read-only", "primary", "standby", "prefer-standby"),
            "load_balance_hosts",
            List.of("disable", "random"));

    private ConnectionKeywords() {}

    static boolean isKnown(String keyword) {
        return VARIABLES.containsKey(keyword) || IGNORED.contains(keyword) || PGProperty.forName(keyword) != null;
    }

    /**
     * The keywords under libpq's names, with what they leave out taken from the service and then from the variables. As in
     * libpq, one that is given as empty has its default, whatever these say.
     */
    static Map<String, String> complete(Map<String, String> given, ClientEnvironment environment) {
        Map<String, String> keywords = new HashMap<>();
        given.forEach((keyword, value) -> put(keywords, keyword, value));
        String service = keywords.containsKey("service")
                ? keywords.remove("service")
                : environment.variable("PGSERVICE").orElse("");
        if (!service.isEmpty()) {
            Map<String, String> defined = new HashMap<>();
            ServiceFiles.find(service, environment).forEach((keyword, value) -> put(defined, keyword, value));
            defined.forEach(keywords::putIfAbsent);
        }
        VARIABLES.forEach((keyword, variable) ->
                environment.variable(variable).ifPresent(value -> keywords.putIfAbsent(keyword, value)));
        if (environment.variable("PGREQUIRESSL").orElse("").startsWith("1")) {
            keywords.putIfAbsent("sslmode", "require");
        }
        keywords.values().removeIf(String::isEmpty);
        check(keywords);
        return keywords;
    }

    /** The driver itself would ignore a misspelt keyword. */
    private static void put(Map<String, String> keywords, String keyword, String value) {
        switch (keyword) {
            case "targetServerType" ->
                keywords.put(ConnectionString.SESSION_KIND, SERVER_TYPES.getOrDefault(value, value));
            case "loadBalanceHosts" ->
                keywords.put("load_balance_hosts", Boolean.parseBoolean(value) ? "random" : "disable");
            case "requiressl" -> keywords.put("sslmode", value.startsWith("1") ? "require" : "prefer");
            case "ssl" -> {
                // To the driver it means this. libpq's own meaning is given to it where a URL is read.
                if (Boolean.parseBoolean(value)) {
                    keywords.putIfAbsent("sslmode", "verify-full");
                }
            }
            default -> {
                if (!isKnown(keyword)) {
                    throw unknown(keyword);
                }
                if (!IGNORED.contains(keyword)) {
                    keywords.put(RENAMED.inverse().getOrDefault(keyword, keyword), value);
                }
            }
        }
    }

    private static void check(Map<String, String> keywords) {
        CHOICES.forEach((keyword, choices) -> {
            if (keywords.containsKey(keyword) && !choices.contains(keywords.get(keyword))) {
                throw SoakException.badInput(
                        "target.url (or " + requireNonNull(VARIABLES.get(keyword)) + ") has an unknown " + keyword
                                + ".",
                        "Use one of " + String.join(", ", choices) + ".");
            }
        });
        if ("system".equals(keywords.get("sslrootcert"))
                && !keywords.computeIfAbsent("sslmode", absent -> "verify-full").equals("verify-full")) {
            throw SoakException.badInput(
                    "target.url has sslrootcert=system with a weak sslmode.",
                    "Use verify-full: anyone can get a certificate from one of the system's authorities.");
        }
    }

    /** The keywords under the driver's names, where it has any. */
    static Map<String, String> toDriver(Map<String, String> keywords) {
        Map<String, String> properties = new HashMap<>();
        keywords.forEach((keyword, value) -> properties.put(RENAMED.getOrDefault(keyword, keyword), value));
        return properties;
    }

    /** The variables that give libpq the same settings. */
    static Map<String, String> toVariables(Map<String, String> properties) {
        Map<String, String> variables = new HashMap<>();
        VARIABLES.forEach((keyword, variable) -> {
            String value = properties.get(RENAMED.getOrDefault(keyword, keyword));
            if (value != null) {
                variables.put(variable, value);
            }
        });
        return variables;
    }

    private static SoakException unknown(String keyword) {
        Set<String> known = new TreeSet<>(VARIABLES.keySet());
        Arrays.stream(PGProperty.values()).map(PGProperty::getName).forEach(known::add);
        return SoakException.badInput(
                "target.url has the unknown parameter " + Format.quote(keyword) + ".",
                "Did you mean " + Spelling.nearest(keyword, known) + "?");
    }
}
