package io.pgsoak.diagnosis.projection;

import static io.pgsoak.diagnosis.projection.VacuumSetting.AUTOVACUUM;
import static io.pgsoak.diagnosis.projection.VacuumSetting.AUTOVACUUM_ENABLED;
import static io.pgsoak.diagnosis.projection.VacuumSetting.AUTOVACUUM_MAX_WORKERS;
import static io.pgsoak.diagnosis.projection.VacuumSetting.AUTOVACUUM_MULTIXACT_FREEZE_MAX_AGE;
import static io.pgsoak.diagnosis.projection.VacuumSetting.AUTOVACUUM_NAPTIME;
import static io.pgsoak.diagnosis.projection.VacuumSetting.AUTOVACUUM_VACUUM_SCALE_FACTOR;
import static io.pgsoak.diagnosis.projection.VacuumSetting.AUTOVACUUM_VACUUM_THRESHOLD;
import static io.pgsoak.diagnosis.projection.VacuumSetting.AUTOVACUUM_WORK_MEM;

import com.google.common.primitives.Doubles;
import io.pgsoak.model.Alert;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Format;
import io.pgsoak.model.IdKind;
import io.pgsoak.model.Labelled;
import io.pgsoak.model.RelationNames;
import io.pgsoak.model.ServerSettings;
import io.pgsoak.model.SettingChange;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the least change of autovacuum's settings with which a load is kept up. The run's problems and the model say what
 * gives way, and the model is asked again after each change, so that a fault which another one hid is found too.
 */
public final class VacuumCures {
    /** A trial must have room for so many naps. */
    private static final double NAPS_IN_A_TRIAL = 8;

    private static final double MIN_NAP_SECONDS = 5;
    private static final double MIN_SCALE_FACTOR = 0.002;
    private static final double MEGABYTE = 0x1p20;
    private static final double MAX_WORK_MEGABYTES = 1024;
    private static final int MIN_FILLFACTOR = 60;

    private final Proposal proposal;
    private final List<Alert> problems;

    private VacuumCures(Projector run, TuningConditions conditions) {
        proposal = new Proposal(run, conditions);
        problems = run.problems;
    }

    /** None if vacuum keeps up, or if no setting of it is known to help. */
    public static List<SettingChange> propose(Projector run, TuningConditions conditions) {
        VacuumCures cures = new VacuumCures(run, conditions);
        cures.enable();
        cures.thresholds();
        cures.nap();
        cures.memory();
        cures.budgets();
        cures.workers();
        cures.freezing();
        if (cures.proposal.changes.isEmpty()) {
            cures.suspects().forEach(cures::vacuumEarlier);
        }
        if (cures.proposal.changes.isEmpty()) {
            cures.leaveRoom();
        }
        return List.copyOf(cures.proposal.changes);
    }

    private void enable() {
        ServerSettings settings = proposal.model().settings();
        if (settings.text("track_counts").equals("off")) {
            proposal.set("track_counts", "on", "Without the counts, autovacuum finds no table due.");
        }
        if (settings.text(AUTOVACUUM.label()).equals("off") && !suspects().isEmpty()) {
            proposal.set(AUTOVACUUM.label(), "on", "Nothing removes the dead rows of " + names(suspects()) + ".");
        }
        for (TableModel table : suspects()) {
            if (proposal.of(table).get(AUTOVACUUM_ENABLED) == 0) {
                proposal.setOption(
                        table,
                        AUTOVACUUM_ENABLED.label(),
                        "on",
                        "Nothing removes the dead rows of " + names(List.of(table)) + ".");
            }
        }
    }

    /** Those that are over twice the default go back to it. */
    private void thresholds() {
        for (TableModel table : suspects()) {
            VacuumSettings settings = proposal.of(table);
            double rows = table.rows() / table.copies();
            double stock = AUTOVACUUM_VACUUM_THRESHOLD.stock + AUTOVACUUM_VACUUM_SCALE_FACTOR.stock * rows;
            String reason = names(List.of(table)) + " is vacuumed only at "
                    + Format.count(Math.round(settings.deadThreshold(rows)), "dead row") + ", beside "
                    + Format.number(rows) + " live ones.";
            if (settings.get(AUTOVACUUM_VACUUM_SCALE_FACTOR) * rows > 2 * stock) {
                proposal.correct(
                        table, AUTOVACUUM_VACUUM_SCALE_FACTOR, plain(AUTOVACUUM_VACUUM_SCALE_FACTOR.stock), reason);
            }
            // A threshold that the load reaches within a nap holds nothing up.
            if (settings.get(AUTOVACUUM_VACUUM_THRESHOLD)
                    > 2 * Math.max(stock, table.writes().deaths() * trialNap())) {
                proposal.correct(table, AUTOVACUUM_VACUUM_THRESHOLD, plain(AUTOVACUUM_VACUUM_THRESHOLD.stock), reason);
            }
        }
    }

    private void nap() {
        double nap = proposal.ofServer().get(AUTOVACUUM_NAPTIME);
        double shorter = trialNap();
        if ((has(Cause.NAPTIME_TOO_LONG) && nap > shorter)
                || (nap > AUTOVACUUM_NAPTIME.stock && !proposal.behind().isEmpty())) {
            proposal.set(
                    AUTOVACUUM_NAPTIME.label(),
                    plain(shorter) + "s",
                    "Autovacuum looks at the database only every " + Format.seconds(nap) + "."
                            + (shorter < AUTOVACUUM_NAPTIME.stock
                                    ? " A trial this short could not show the default of a minute at work."
                                    : ""));
        }
    }

    private double trialNap() {
        return Math.min(
                AUTOVACUUM_NAPTIME.stock,
                MIN_NAP_SECONDS * Math.max(1, Math.floor(proposal.runSeconds() / NAPS_IN_A_TRIAL / MIN_NAP_SECONDS)));
    }

    private void memory() {
        if (!has(Cause.MEMORY_TOO_SMALL)) {
            return;
        }
        VacuumSettings server = proposal.ofServer();
        double dead =
                suspects().stream().mapToDouble(TableModel::deadRows).max().orElse(0);
        double present = server.workMemory() / MEGABYTE;
        double wanted = Math.min(
                MAX_WORK_MEGABYTES,
                Doubles.max(
                        VacuumSetting.MAINTENANCE_WORK_MEM.stock / MEGABYTE,
                        2 * present,
                        2 * present * dead / server.deadRowsInMemory()));
        if (wanted > present) {
            proposal.set(
                    AUTOVACUUM_WORK_MEM.label(),
                    Math.round(wanted) + "MB",
                    "Vacuum reads every index once for each "
                            + Format.count(Math.round(server.deadRowsInMemory()), "dead row") + ".");
        }
    }

    private void budgets() {
        boolean other = !proposal.changes.isEmpty();
        List<TableModel> slow =
                new ArrayList<>(named(problem -> problem.diagnosis().cause() == Cause.COST_THROTTLED
                        || (!other
                                && problem.name() == AlertName.VACUUM_BEHIND
                                && problem.diagnosis().cause() == Cause.UNKNOWN)));
        // One that keeps a worker from the others, or a freeze from ending, is the subject of no alert.
        if (Stream.of(Cause.COST_THROTTLED, Cause.WORKERS_BUSY, Cause.FREEZE_BLOCKS_DDL)
                        .anyMatch(this::has)
                || has(AlertName.WRAPAROUND_RISK)) {
            proposal.model().tables().stream()
                    .filter(table -> table.vacuuming().runningSeconds() > proposal.runSeconds() / 4)
                    .forEach(slow::add);
        }
        if (slow.isEmpty() && has(Cause.COST_THROTTLED)) {
            proposal.model().tables().stream()
                    .filter(table -> proposal.of(table).budget() < CostBudget.STOCK.perSecond())
                    .forEach(slow::add);
        }
        if (!slow.isEmpty() || proposal.givesWay()) {
            new CostCures(proposal).raise(slow);
        }
    }

    private void workers() {
        double workers = proposal.ofServer().get(AUTOVACUUM_MAX_WORKERS);
        if (has(Cause.WORKERS_BUSY) && proposal.changes.isEmpty()) {
            proposal.set(
                    AUTOVACUUM_MAX_WORKERS.label(),
                    plain(Math.max(AUTOVACUUM_MAX_WORKERS.stock, 2 * workers)),
                    "Tables that are due wait, with " + Format.count(workers, "worker") + " at other tables.");
        }
    }

    private void freezing() {
        VacuumSettings server = proposal.ofServer();
        for (IdKind ids : IdKind.values()) {
            double age = server.freezeMaxAge(ids);
            double stock = Labelled.parse(VacuumSetting.class, ids.setting()).stock;
            if (age > stock && proposal.runsOutOfIds()) {
                proposal.set(ids.setting(), plain(stock), "Freezing begins too late to end before the ids run out.");
            } else if (age < stock && has(AlertName.WRAPAROUND_RISK) && proposal.changes.isEmpty()) {
                proposal.set(ids.setting(), plain(stock), "Tables fall due for freezing faster than they are frozen.");
            }
        }
        double multixacts = server.freezeMaxAge(IdKind.MULTIXACT);
        if (has(Cause.MULTIXACT_MEMBERS) && multixacts > AUTOVACUUM_MULTIXACT_FREEZE_MAX_AGE.min) {
            double lower = Math.max(AUTOVACUUM_MULTIXACT_FREEZE_MAX_AGE.min, Math.floor(multixacts / 10));
            proposal.set(
                    AUTOVACUUM_MULTIXACT_FREEZE_MAX_AGE.label(),
                    plain(lower),
                    "The members of multixacts run out before a freeze gives them back.");
        }
    }

    private void vacuumEarlier(TableModel table) {
        VacuumSettings settings = proposal.of(table);
        double scale = settings.get(AUTOVACUUM_VACUUM_SCALE_FACTOR);
        if (scale > MIN_SCALE_FACTOR
                && scale * table.rows() > table.writes().deaths() * settings.get(AUTOVACUUM_NAPTIME)) {
            String lower = plain(Math.max(MIN_SCALE_FACTOR, scale / 4));
            String reason = names(List.of(table)) + " does not reuse its room when it is vacuumed at "
                    + Format.percent(scale) + " dead rows.";
            if (proposal.takesOptions(table)) {
                proposal.setOption(table, AUTOVACUUM_VACUUM_SCALE_FACTOR.label(), lower, reason);
            } else {
                proposal.set(AUTOVACUUM_VACUUM_SCALE_FACTOR.label(), lower, reason);
            }
        }
    }

    /** Only a trial can tell whether it is full pages that keep the updates from being heap-only. */
    private void leaveRoom() {
        List<TableModel> tables = new ArrayList<>(suspects());
        if (has(Cause.HOT_UPDATES_LOST)) {
            proposal.model().tables().stream()
                    .max(Comparator.comparingDouble(
                            table -> table.writes().updates() - table.writes().hotUpdates()))
                    .filter(table -> !tables.contains(table))
                    .ifPresent(tables::add);
        }
        for (TableModel table : tables) {
            TableModel.Writes writes = table.writes();
            int lower = Integer.parseInt(table.options().getOrDefault("fillfactor", "100")) - 20;
            if (writes.updates() - writes.hotUpdates() > writes.deaths() / 2
                    && lower >= MIN_FILLFACTOR
                    && proposal.takesOptions(table)
                    && !RelationNames.isToast(table.name())) {
                proposal.setOption(
                        table,
                        "fillfactor",
                        Integer.toString(lower),
                        "Only " + Format.percent(writes.hotUpdates() / writes.updates()) + " of the updates of "
                                + names(List.of(table)) + " are heap-only.");
            }
        }
    }

    /** The tables on which vacuum is behind in the run, or will be with the changes so far. */
    private List<TableModel> suspects() {
        return Stream.concat(
                        named(problem -> problem.name() == AlertName.VACUUM_BEHIND
                                        || problem.name() == AlertName.BLOAT_GROWING)
                                .stream(),
                        proposal.behind().stream())
                .distinct()
                .toList();
    }

    private List<TableModel> named(Predicate<Alert> wanted) {
        Set<String> subjects =
                problems.stream().filter(wanted).map(Alert::subject).collect(Collectors.toSet());
        return proposal.model().tables().stream()
                .filter(table ->
                        subjects.contains(table.name()) && table.vacuuming().obstacle() == TableModel.Obstacle.NONE)
                .toList();
    }

    private boolean has(Cause cause) {
        return problems.stream().anyMatch(problem -> problem.diagnosis().cause() == cause);
    }

    private boolean has(AlertName name) {
        return problems.stream().anyMatch(problem -> problem.name() == name);
    }

    private static String names(List<TableModel> tables) {
        return Format.oneLine(Format.list(tables.stream().map(TableModel::name).toList()));
    }

    private static String plain(double number) {
        return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
    }
}
