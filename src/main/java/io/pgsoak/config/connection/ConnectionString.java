package io.pgsoak.config.connection;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.Maps;
import com.google.common.net.InetAddresses;
import io.pgsoak.model.Format;
import io.pgsoak.model.Secrets;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A server, a database and a login, from any of the usual forms of connection string.
 *
 * @param user null for the operating system's user
 * @param database null for the user's name
 * @param properties further settings, under the JDBC driver's names, or libpq's where the driver has none
 */
public record ConnectionString(
        List<Address> addresses,
        @Nullable String database,
        @Nullable String user,
        @Nullable String password,
        Map<String, String> properties) {
    /** Where libpq's password file is; no setting of the JDBC driver. */
    public static final String PASSWORD_FILE = "passfile";

    /** Which kind of host is wanted, by libpq's names. */
    public static final String SESSION_KIND = "target_session_attrs";

    /** The variable that says where libpq's files are, unless they are named. */
    public static final String HOME = "HOME";

    /** The variable that gives sessions their time zone. */
    public static final String TIME_ZONE = "PGTZ";

    /** The properties that hold free text for the server or for a plug-in of the driver. */
    private static final Pattern SECRET = Pattern.compile("(?i).*password|options|.*arg");

    private static final Pattern HOST = Pattern.compile("[\\w.-]{1,253}|[0-9a-fA-F:.]+(%\\w+)?|/\\P{Cc}*");

    public ConnectionString {
        addresses = List.copyOf(addresses);
        properties = Map.copyOf(properties);
    }

    /**
     * A host and port.
     *
     * @param host what is connected to. One that begins with a slash is the directory of a Unix socket
     * @param name what certificates and the password file call it, which differs under {@code hostaddr}; null if none was given
     */
    public record Address(String host, int port, @Nullable String name) {
        private static final String DEFAULT_HOST = "localhost";

        public Address(String host, int port) {
            this(host, port, host);
        }

        /** Whether the connection string names no host at all. */
        public boolean isDefault() {
            return name == null && host.equals(DEFAULT_HOST);
        }

        /** The value of {@code hostaddr}; empty if there is none. */
        private String numeric() {
            return isDefault() || host.equals(name) ? "" : host;
        }

        public boolean isSocket() {
            return host.startsWith("/");
        }

        @Override
        public String toString() {
            return (host.contains(":") && !isSocket() ? "[" + host + "]" : host) + ":" + port;
        }
    }

    /** Reads a connection string where there is no service file. */
    public static ConnectionString parse(String text, Map<String, String> variables) {
        return parse(text, ClientEnvironment.of(variables));
    }

    /** Reads a connection string, and takes what it leaves out from where libpq does. */
    public static ConnectionString parse(String text, ClientEnvironment environment) {
        Map<String, String> keywords = ConnectionKeywords.complete(ConnectionSyntax.parse(text.strip()), environment);
        for (String name : List.of(HOME, TIME_ZONE)) {
            environment.variable(name).ifPresent(value -> keywords.put(name, value));
        }
        if (keywords.values().stream().anyMatch(value -> value.indexOf('\0') >= 0)) {
            throw ConnectionSyntax.wrong("has a zero byte");
        }
        return new ConnectionString(
                addresses(
                        list(keywords.remove("host")),
                        list(keywords.remove("hostaddr")),
                        list(keywords.remove("port"))),
                keywords.remove("dbname"),
                keywords.remove("user"),
                keywords.remove("password"),
                ConnectionKeywords.toDriver(keywords));
    }

    private static List<String> list(@Nullable String text) {
        return text == null ? List.of() : Splitter.on(',').trimResults().splitToList(text);
    }

    private static List<Address> addresses(List<String> names, List<String> numerics, List<String> ports) {
        int count = Math.max(1, Math.max(names.size(), numerics.size()));
        if (!names.isEmpty() && !numerics.isEmpty() && names.size() != numerics.size()) {
            throw ConnectionSyntax.wrong(
                    "has " + Format.count(names.size(), "host") + " but " + numerics.size() + " in hostaddr");
        }
        if (ports.size() > 1 && ports.size() != count) {
            throw ConnectionSyntax.wrong("has " + Format.count(count, "host") + " but " + ports.size() + " ports");
        }
        List<Address> addresses = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            String name = names.isEmpty() ? "" : names.get(i);
            String numeric = numerics.isEmpty() ? "" : numerics.get(i);
            if (!name.isEmpty() && !HOST.matcher(name).matches()) {
                throw ConnectionSyntax.wrong("has a host that is no name, address or socket directory");
            }
            if (!numeric.isEmpty()
                    && !(HOST.matcher(numeric).matches()
                            && InetAddresses.isInetAddress(numeric.replaceFirst("%.*", "")))) {
                throw ConnectionSyntax.wrong("has a hostaddr (or PGHOSTADDR) that is no IP address");
            }
            addresses.add(new Address(
                    !numeric.isEmpty() ? numeric : !name.isEmpty() ? name : Address.DEFAULT_HOST,
                    port(ports.isEmpty() ? "" : ports.get(ports.size() == 1 ? 0 : i)),
                    Strings.emptyToNull(name)));
        }
        return addresses;
    }

    private static int port(String text) {
        if (text.isEmpty()) {
            return 5432;
        }
        int port = text.matches("[0-9]{1,5}") ? Integer.parseInt(text) : 0;
        if (port < 1 || port > 65535) {
            // The text is not shown: in a mistyped URL it is often the password.
            throw ConnectionSyntax.wrong("has a port (or PGPORT) that is no number from 1 to 65535");
        }
        return port;
    }

    /** The same login and database on another host, of whatever kind that is. */
    public ConnectionString at(Address other) {
        return new ConnectionString(
                List.of(other),
                database,
                user,
                password,
                Maps.filterKeys(properties, name -> !SESSION_KIND.equals(name)));
    }

    public ServerOptions options() {
        return new ServerOptions(properties.getOrDefault("options", ""));
    }

    /** The variables that tell libpq the same, secrets included. */
    public Map<String, String> variables() {
        Map<String, String> all = new HashMap<>(properties);
        all.putAll(hostKeywords());
        all.put("port", each(address -> Integer.toString(address.port())));
        all.put("dbname", requireNonNullElse(database, ""));
        all.put("user", requireNonNullElse(user, ""));
        all.put("password", requireNonNullElse(password, ""));
        all.values().removeIf(String::isEmpty);
        Map<String, String> variables = ConnectionKeywords.toVariables(all);
        variables.putAll(Maps.filterKeys(properties, List.of(HOME, TIME_ZONE)::contains));
        return variables;
    }

    private Map<String, String> hostKeywords() {
        String names = each(address -> address.isDefault() ? address.host() : requireNonNullElse(address.name(), ""));
        return addresses.stream().allMatch(address -> address.numeric().isEmpty())
                ? Map.of("host", names)
                : Map.of("host", names, "hostaddr", each(Address::numeric));
    }

    private String each(Function<Address, String> part) {
        return addresses.stream().map(part).collect(Collectors.joining(","));
    }

    /** The same with one more of the driver's settings. */
    public ConnectionString with(String property, String value) {
        Map<String, String> more = new HashMap<>(properties);
        more.put(property, value);
        return new ConnectionString(addresses, database, user, password, more);
    }

    /** The hosts alone, as a series or an alert names them. */
    public String hosts() {
        return addresses.stream().map(Address::toString).collect(Collectors.joining(","));
    }

    /** The hosts and the database, for messages. */
    public String place() {
        return hosts() + (database == null ? "" : "/" + Format.oneLine(database));
    }

    /** A URL with its secrets masked. */
    @Override
    public String toString() {
        String login = encode(requireNonNullElse(user, "")) + (password == null ? "" : ":" + Secrets.MASK);
        String hosts = addresses.stream()
                .map(address -> address.isSocket()
                        ? encode(address.host()) + ":" + address.port()
                        : address.toString().replace("%", "%25"))
                .collect(Collectors.joining(","));
        Map<String, String> shown = new TreeMap<>(properties);
        shown.keySet().removeAll(List.of(HOME, TIME_ZONE));
        if (hostKeywords().containsKey("hostaddr")) {
            shown.putAll(hostKeywords());
        }
        String query = shown.entrySet().stream()
                .map(property -> property.getKey() + "="
                        + (SECRET.matcher(property.getKey()).matches() ? Secrets.MASK : encode(property.getValue())))
                .collect(Collectors.joining("&"));
        return "postgresql://" + (login.isEmpty() ? "" : login + "@") + hosts + "/"
                + encode(requireNonNullElse(database, "")) + (query.isEmpty() ? "" : "?" + query);
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }
}
