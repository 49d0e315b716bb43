package io.pgsoak.config.connection;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import io.pgsoak.config.Secrets;
import io.pgsoak.model.Words;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A server, a database and a login, from any of the usual forms of connection string.
 *
 * @param user null for the operating system's user
 * @param database null for the user's name
 * @param properties further settings, under the JDBC driver's names
 */
public record ConnectionString(
        List<Address> addresses,
        @Nullable String database,
        @Nullable String user,
        @Nullable String password,
        Map<String, String> properties) {
    /** Where libpq's password file is; no setting of the JDBC driver. */
    public static final String PASSWORD_FILE = "passfile";

    private static final Pattern HOST = Pattern.compile("[\\w.-]{1,253}|[0-9a-fA-F:.]+(%\\w+)?|/\\P{Cc}*");

    public ConnectionString {
        addresses = List.copyOf(addresses);
        properties = Map.copyOf(properties);
    }

    /** A host and port. A host that begins with a slash is the directory of a Unix socket. */
    public record Address(String host, int port) {
        public boolean isSocket() {
            return host.startsWith("/");
        }

        @Override
        public String toString() {
            return (host.contains(":") && !isSocket() ? "[" + host + "]" : host) + ":" + port;
        }
    }

    /** Reads a connection string, and takes what it leaves out from libpq's environment variables. */
    public static ConnectionString parse(String text, Map<String, String> environment) {
        Map<String, String> keywords = ConnectionSyntax.parse(text.strip());
        keywords.values().removeIf(String::isEmpty);
        ConnectionKeywords.fillIn(keywords, environment);
        String hostName = keywords.remove("host");
        String hosts = requireNonNullElse(keywords.remove("hostaddr"), requireNonNullElse(hostName, ""));
        List<Address> addresses = addresses(hosts, requireNonNullElse(keywords.remove("port"), ""));
        return new ConnectionString(
                addresses,
                keywords.remove("dbname"),
                keywords.remove("user"),
                keywords.remove("password"),
                ConnectionKeywords.toDriver(keywords));
    }

    private static List<Address> addresses(String hostList, String portList) {
        List<String> hosts = Splitter.on(',').trimResults().splitToList(hostList);
        List<String> ports = Splitter.on(',').trimResults().splitToList(portList);
        if (ports.size() != 1 && ports.size() != hosts.size()) {
            throw ConnectionSyntax.wrong(
                    "has " + Words.count(hosts.size(), "host") + " but " + ports.size() + " ports");
        }
        List<Address> addresses = new ArrayList<>();
        for (int i = 0; i < hosts.size(); i++) {
            String host = hosts.get(i).isEmpty() ? "localhost" : hosts.get(i);
            if (!HOST.matcher(host).matches()) {
                throw ConnectionSyntax.wrong("has a host that is no name, address or socket directory");
            }
            addresses.add(new Address(host, port(ports.get(ports.size() == 1 ? 0 : i))));
        }
        if (addresses.size() > 1 && addresses.stream().anyMatch(Address::isSocket)) {
            throw ConnectionSyntax.wrong("lists a Unix socket among several hosts");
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

    /** The same login and database on another host. */
    public ConnectionString at(Address other) {
        return new ConnectionString(List.of(other), database, user, password, properties);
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
        return hosts() + (database == null ? "" : "/" + Words.oneLine(database));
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
        String query = new TreeMap<>(properties)
                .entrySet().stream()
                        .map(property -> property.getKey() + "="
                                + (property.getKey().endsWith("password") ? Secrets.MASK : encode(property.getValue())))
                        .collect(Collectors.joining("&"));
        return "postgresql://" + (login.isEmpty() ? "" : login + "@") + hosts + "/"
                + encode(requireNonNullElse(database, "")) + (query.isEmpty() ? "" : "?" + query);
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }
}
