package io.pgsoak.testing;

import com.google.common.base.Splitter;
import io.pgsoak.diagnosis.verdict.Check;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The small loads in {@code resources/io/pgsoak/cases}, judged on a time scale of seconds. */
public final class Cases {
    private Cases() {}

    /** Takes the scripts of a case, separated by commas, and more keys. */
    public static LiveSoak soak(Path directory, TestDatabase database, String name, String scripts, String... more) {
        Path folder = Path.of("src/test/resources/io/pgsoak/cases", name).toAbsolutePath();
        List<String> keys = new ArrayList<>(List.of(
                "target.url=" + database.url(),
                "workload.type=pgbench",
                "workload.script="
                        + Splitter.on(',')
                                .splitToStream(scripts)
                                .map(folder::resolve)
                                .toList(),
                "sampling.interval=1s",
                "alerts.window=5s"));
        if (Files.exists(folder.resolve("setup.sql"))) {
            keys.add("workload.setup=" + folder.resolve("setup.sql"));
        }
        keys.addAll(List.of(more));
        return new LiveSoak(directory, keys.toArray(String[]::new));
    }

    public static Check check(List<Check> checks, String name) {
        return checks.stream()
                .filter(check -> check.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new AssertionError("There is no check " + name + " in " + checks));
    }

    /** The names of those that are not ok, each with its status. */
    public static List<String> notOk(List<Check> checks) {
        return checks.stream()
                .filter(check -> check.status() != Check.Status.OK)
                .map(check -> check.name() + " " + check.status().label())
                .toList();
    }
}
