package io.pgsoak.config;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import java.util.List;
import java.util.Map;

/**
 * What there is besides one driver and one server.
 *
 * @param drivers how many processes share the load; 0 if this one drives it
 * @param shares into how many parts the load is cut for them
 * @param entryPoints where the clients connect, if not to the target itself
 */
public record ScaleConfig(
        int drivers,
        int shares,
        List<ConnectionString> entryPoints,
        List<ConnectionString> standbys,
        boolean discoversStandbys,
        boolean readsOnStandbys) {
    public static final String DRIVERS = "drivers";
    private static final String DISCOVER = "discover";

    /** Small shares spread a lost driver's load more evenly, but each has a queue and an upkeep connection of its own. */
    private static final int MIN_CLIENTS_A_SHARE = 8;

    private static final int MAX_SHARES_A_DRIVER = 4;
    private static final int MANY_SHARES = 256;

    /** Its keys, which are in three groups. */
    record Keys(@Allowed(max = "1000") int drivers, Target target, Workload workload) {
        record Target(
                @Allowed(maxItems = 200) List<String> entryPoints,
                @Allowed(maxItems = 20) List<String> standbys) {}

        record Workload(boolean readsOnStandbys) {}
    }

    static ScaleConfig of(ConfigGroup root, LoadConfig load, StoreConfig store) {
        Keys keys = root.bind(Keys.class);
        int drivers = keys.drivers;
        if (drivers > 0) {
            check(drivers, load, store);
        }

        List<String> standbys = keys.target.standbys;
        boolean discovers = standbys.equals(List.of(DISCOVER));
        boolean reads = keys.workload.readsOnStandbys;
        if (reads && standbys.isEmpty()) {
            throw SoakException.badInput(
                    "workload.readsOnStandbys is set, but target.standbys is not.",
                    "List their URLs there, or write " + DISCOVER + ".");
        }
        int each = drivers == 0
                ? 0
                : Math.min(
                        Math.min(MAX_SHARES_A_DRIVER, MANY_SHARES / drivers),
                        load.clients() / drivers / MIN_CLIENTS_A_SHARE);
        return new ScaleConfig(
                drivers,
                drivers * Math.max(1, each),
                keys.target.entryPoints.stream()
                        .map(url -> root.address("target.entryPoints", url))
                        .toList(),
                discovers
                        ? List.of()
                        : standbys.stream()
                                .map(url -> root.address("target.standbys", url))
                                .toList(),
                discovers,
                reads);
    }

    private static void check(int drivers, LoadConfig load, StoreConfig store) {
        if (store.url() == null) {
            throw SoakException.badInput(
                    "drivers is set, but store.url is not.",
                    "Drivers work together through a PostgreSQL database. Name one, other than the server under test.");
        }
        if (load.clients() < drivers) {
            throw SoakException.badInput(
                    Format.count(drivers, "driver") + " cannot share " + Format.count(load.clients(), "client") + ".",
                    "workload.clients counts those of all drivers together. Raise it.");
        }
    }

    /** Writes its URLs, without their secrets, into the {@code target} group of some settings. */
    void mask(ObjectNode target) {
        Map.of("entryPoints", entryPoints, "standbys", standbys).forEach((key, urls) -> {
            if (!urls.isEmpty()) {
                urls.stream().map(Object::toString).forEach(target.putArray(key)::add);
            }
        });
    }
}
