package io.pgsoak.run.fault;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import io.pgsoak.postgres.Sql;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * A small application and one of its faults, from a file in {@code resources/io/pgsoak/run/fault}. The file has sections, each
 * after a line such as {@code --: setup}.
 *
 * <ul>
 *   <li>{@code settings}: what the server is started with, as {@code name = value}.
 *   <li>{@code setup} creates the tables, and {@code load} is the pgbench script.
 *   <li>{@code beside} is run twice a second from the start.
 *   <li>At the injection, {@code hold} is run in a session that stays, {@code repeat} begins to be run twice a second, and
 *       {@code fault} is run once. {@code undo} is run when the first two have been ended.
 *   <li>The healthy twin has its own, such as {@code twin hold}.
 * </ul>
 *
 * Where a query returns a column named {@code run}, its values are run as SQL.
 */
public record DrillScript(String name, Map<String, String> sections) {
    private static final Duration TURN = Duration.ofMillis(500);

    public static DrillScript of(String name) {
        Map<String, String> sections = new HashMap<>();
        Splitter.onPattern("(?m)^--: ")
                .splitToStream(Sql.file(DrillScript.class, name + ".sql"))
                .skip(1)
                .forEach(section -> {
                    int lineEnd = section.indexOf('\n');
                    sections.put(section.substring(0, lineEnd), section.substring(lineEnd + 1));
                });
        return new DrillScript(name, Map.copyOf(sections));
    }

    public String load() {
        return requireNonNull(sections.get("load"), name);
    }

    /** To be called before the load begins. */
    public void setUp(FaultTarget target) {
        target.execute(statements("setup"));
        target.execute("VACUUM ANALYZE");
    }

    public Fault fault() {
        return fault("");
    }

    public Fault twin() {
        return fault("twin ");
    }

    private Fault fault(String prefix) {
        Map<String, String> settings = Splitter.on('\n')
                .omitEmptyStrings()
                .withKeyValueSeparator(" = ")
                .split(sections.getOrDefault("settings", ""));
        return Fault.intrusive("needs a database of its own", settings, target -> {
            repeat(target, "beside");
            return () -> {
                Fault.Undo held =
                        sections.containsKey(prefix + "hold") ? target.hold(statements(prefix + "hold")) : () -> {};
                Optional<PeriodicStatement> repeated = repeat(target, prefix + "repeat");
                target.execute(statements(prefix + "fault"));
                return () -> {
                    held.undo();
                    repeated.ifPresent(PeriodicStatement::close);
                    target.execute(statements(prefix + "undo"));
                };
            };
        });
    }

    private Optional<PeriodicStatement> repeat(FaultTarget target, String section) {
        return Optional.ofNullable(sections.get(section)).map(sql -> target.repeat(TURN, turn -> sql));
    }

    private String[] statements(String section) {
        return Sql.statements(sections.getOrDefault(section, "")).toArray(String[]::new);
    }
}
