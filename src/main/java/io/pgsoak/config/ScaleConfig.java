package io.pgsoak.config;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pgsoak.config.connection.ClientEnvironment;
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
    private static final int MAX_DRIVERS = 1000;
    private static final int MAX_ENTRY_POINTS = 200;
    private static final int MAX_STANDBYS = 20;
    private static final String DISCOVER = "discover";

    /** Small shares spread a lost driver's load more evenly, but each has a queue and an upkeep connection of its own. */
    private static final int MIN_CLIENTS_A_SHARE = 8;

    private static final int MAX_SHARES_A_DRIVER = 4;
    private static final int MANY_SHARES = 256;

    static ScaleConfig read(ConfigNode root, LoadConfig load, StoreConfig store, ClientEnvironment environment) {
        int drivers = (int) root.whole(DRIVERS, 0, MAX_DRIVERS);
        if (drivers > 0) {
            check(drivers, load, store);
        }
        ConfigNode target = root.section("target");
        List<String> standbys = target.texts("standbys", MAX_STANDBYS);
        boolean discovers = standbys.equals(List.of(DISCOVER));
        boolean reads = root.section("workload").flag("readsOnStandbys");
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
                target.texts("entryPoints", MAX_ENTRY_POINTS).stream()
                        .map(url -> target.address("entryPoints", url, environment))
                        .toList(),
                discovers
                        ? List.of()
                        : standbys.stream()
                                .map(url -> target.address("standbys", url, environment))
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
