package io.pgsoak.experiment.drill;

import io.pgsoak.model.Format;
import io.pgsoak.model.Secrets;
import io.pgsoak.model.SoakException;
import io.pgsoak.model.Spelling;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Turns the names on a command line into drills. */
public final class DrillSelection {
    private static final Map<String, Predicate<Drill>> GROUPS = Map.of(
            "all",
            drill -> true,
            "faults",
            drill -> drill.expected() != null,
            "controls",
            drill -> drill.expected() == null);

    private DrillSelection() {}

    /** A group leaves out the drills that cannot be run as asked. One that is named and cannot is refused. */
    public static List<Drill> of(List<String> names, Collection<DrillLoad.Source> sources, boolean onUsersServer) {
        List<Drill> known = Drills.all();
        Set<Drill> chosen = new LinkedHashSet<>();
        for (String name : names) {
            Predicate<Drill> group = GROUPS.get(name);
            for (Drill drill : group == null
                    ? List.of(find(name, known))
                    : known.stream().filter(group).toList()) {
                List<Drill> variants = sources.stream()
                        .flatMap(source -> drill.under(source).stream())
                        .toList();
                if (group == null) {
                    requireRunnable(drill, variants, onUsersServer);
                }
                variants.stream()
                        .filter(variant -> !onUsersServer || intrusion(variant).isEmpty())
                        .forEach(chosen::add);
            }
        }
        if (chosen.isEmpty()) {
            throw SoakException.badInput(
                    "None of these drills can run on a server that is not pgsoak's own.",
                    "Leave out --load pgbench, or the URL.");
        }
        return List.copyOf(chosen);
    }

    /** Why a drill may not run on a user's server, in words that follow "it". */
    static Optional<String> intrusion(Drill drill) {
        return drill.drillLoad().source() == DrillLoad.Source.PGBENCH
                ? Optional.of("runs pgbench, whose tables pgsoak cannot tell from yours")
                : drill.fault().intrusion();
    }

    private static void requireRunnable(Drill drill, List<Drill> variants, boolean onUsersServer) {
        if (variants.isEmpty()) {
            throw SoakException.badInput(
                    "The drill " + drill.name() + " is about TPC-C's own data.", "Leave out --load pgbench.");
        }
        Optional<String> intrusion = variants.stream()
                .flatMap(variant -> intrusion(variant).stream())
                .findFirst();
        if (onUsersServer && intrusion.isPresent()) {
            throw SoakException.badInput(
                    "The drill " + drill.name() + " is for a private server only: it " + intrusion.get() + ".",
                    "Leave out the URL, or choose one that 'pgsoak drill --list' marks with +.");
        }
    }

    private static Drill find(String name, List<Drill> known) {
        return known.stream()
                .filter(drill -> drill.name().equals(name))
                .findFirst()
                .orElseThrow(() -> SoakException.badInput(
                        "Unknown drill " + Format.quote(Secrets.mask(name)) + ".",
                        "Did you mean "
                                + Spelling.nearest(
                                        name,
                                        Stream.concat(
                                                        known.stream().map(Drill::name),
                                                        GROUPS.keySet().stream().sorted())
                                                .toList())
                                + "? 'pgsoak drill --list' explains them all."));
    }
}
