package io.pgsoak.app.web;

import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Tells pgsoak's own names from foreign ones. A web page can make a browser send requests to loopback, and even read
 * the answers once its own name resolves there, but it cannot hide that name.
 */
final class AllowedHosts {
    private static final Pattern ORIGIN = Pattern.compile("https?://([^/]+)");

    private final Set<String> configured;
    private final Set<String> own;

    AllowedHosts(List<String> configured, List<String> own) {
        this.configured = configured.stream().map(AllowedHosts::canonical).collect(Collectors.toUnmodifiableSet());
        this.own = own.stream().map(AllowedHosts::canonical).collect(Collectors.toUnmodifiableSet());
    }

    /** The port is left out of it, since a tunnel or a container changes it. */
    boolean allowsHost(String header, String arrivedAt) {
        String name = name(header);
        return own.contains(name)
                || configured.contains(name)
                || name.equals(name(arrivedAt))
                || (InetAddresses.isInetAddress(name)
                        && InetAddresses.forString(name).isLoopbackAddress());
    }

    /** Only pgsoak's own page, reached directly or through a proxy. One on another port of this machine is foreign. */
    boolean allowsOrigin(String header, String hostHeader) {
        Matcher origin = ORIGIN.matcher(header);
        return origin.matches()
                && (origin.group(1).equalsIgnoreCase(hostHeader) || configured.contains(name(origin.group(1))));
    }

    private static String name(String hostAndPort) {
        try {
            return canonical(HostAndPort.fromString(hostAndPort).getHost());
        } catch (IllegalArgumentException e) {
            return "";
        }
    }

    private static String canonical(String host) {
        return InetAddresses.isInetAddress(host) && !host.contains("%")
                ? InetAddresses.toAddrString(InetAddresses.forString(host))
                : host.toLowerCase(Locale.ROOT);
    }
}
