package io.pgsoak.diagnosis.projection;

import com.google.common.collect.ImmutableMap;
import io.pgsoak.model.FactChange;
import io.pgsoak.model.RelationNames;
import io.pgsoak.model.ServerSettings;
import io.pgsoak.model.SettingChange;
import io.pgsoak.model.WatchedTables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Changes of settings as they are being put together, and what the model makes of the load with them. */
final class Proposal {
    /** Of the options that are no setting of the server. */
    private static final Map<String, String> DEFAULT_OPTIONS = Map.of("fillfactor", "100", "autovacuum_enabled", "on");

    final TuningConditions conditions;
    final List<SettingChange> changes = new ArrayList<>();

    private final Projector run;
    private final ServerSettings settings;
    private ServerModel model;
    private @Nullable Course course;

    Proposal(Projector run, TuningConditions conditions) {
        this.run = run;
        this.conditions = conditions;
        settings = conditions.settings(run.settings());
        model = conditions.whatIf().applyTo(run.fit.model, 0);
    }

    ServerModel model() {
        return model;
    }

    VacuumSettings ofServer() {
        return VacuumSettings.of(model.settings());
    }

    VacuumSettings of(TableModel table) {
        return ofServer().with(current(table).options());
    }

    /** How long the run was. */
    double runSeconds() {
        return run.seen.seconds();
    }

    /** The tables in which dead rows pile up, though nothing but the settings keeps vacuum from them. */
    List<TableModel> behind() {
        return IntStream.range(0, model.tables().size())
                .filter(index -> Double.isFinite(course().behindAt[index]))
                .mapToObj(model.tables()::get)
                .filter(table -> table.vacuuming().obstacle() == TableModel.Obstacle.NONE)
                .toList();
    }

    boolean runsOutOfIds() {
        return Double.isFinite(course().stoppedAt);
    }

    boolean givesWay() {
        return !behind().isEmpty() || runsOutOfIds() || Double.isFinite(ProjectedFailures.overloadedAt(course()));
    }

    /** The most units of cost a second that each table needs, now or at the end, if vacuum keeps up with it. */
    Map<String, Double> costs() {
        String delay = VacuumSetting.AUTOVACUUM_VACUUM_COST_DELAY.label();
        List<TableModel> tables = model.tables().stream()
                .map(table -> table.with(ImmutableMap.<String, String>builder()
                        .putAll(table.options())
                        .put(delay, "0")
                        .buildKeepingLast()))
                .toList();
        Course unthrottled = run(model.with(model.settings(), 1, tables));
        Map<String, Double> costs = new HashMap<>();
        VacuumSettings server = ofServer();
        Buffers now = new Buffers(model, server);
        for (int i = 0; i < tables.size(); i++) {
            TableModel table = model.tables().get(i);
            double present = table.writes().any()
                    ? new SimulatedTable(table, model, server, Range.Bound.LIKELY)
                            .demand(0, now)
                            .cost()
                    : 0;
            costs.put(
                    table.name(),
                    Math.max(
                            present,
                            unthrottled
                                    .tables
                                    .get(i)
                                    .demand(horizon(), unthrottled.buffers)
                                    .cost()));
        }
        return costs;
    }

    boolean takesOptions(TableModel table) {
        return RelationNames.takesOptions(
                table.name(), run.seen.parents.containsKey(RelationNames.ownerOf(table.name())));
    }

    /** Changes a value where it is set. One of the server's that this role cannot change is overridden for the table. */
    void correct(TableModel table, VacuumSetting setting, String value, String reason) {
        if (current(table).options().containsKey(setting.label())
                || (takesOptions(table) && !conditions.access().canAlter(setting.label()))) {
            setOption(table, setting.label(), value, reason);
        } else {
            set(setting.label(), value, reason);
        }
    }

    void set(String setting, String value, String reason) {
        add(SettingChange.ofServer(settings, setting, value, reason));
    }

    /** A TOAST table goes by its table's options, unless it has some of its own. */
    void setOption(TableModel table, String option, String value, String reason) {
        boolean ofToast = run.seen
                .facts(FactChange.Kind.TABLE_OPTIONS)
                .getOrDefault(table.name(), "")
                .contains(WatchedTables.TOAST_OPTION);
        String own = current(table).options().get(option);
        add(new SettingChange(
                ofToast ? WatchedTables.TOAST_OPTION + option : option,
                RelationNames.ownerOf(table.name()),
                own != null ? own : DEFAULT_OPTIONS.getOrDefault(option, settings.text(option)),
                value,
                false,
                own == null,
                reason));
    }

    private void add(SettingChange change) {
        change.addTo(changes);
        model = new WhatIf().take(change.setting(), change.table(), change.to()).applyTo(model, 0);
        course = null;
    }

    private TableModel current(TableModel table) {
        return model.tables().stream()
                .filter(one -> one.name().equals(table.name()))
                .findFirst()
                .orElse(table);
    }

    private Course course() {
        if (course == null) {
            course = run(model);
        }
        return course;
    }

    private Course run(ServerModel server) {
        return new Course(server, Range.Bound.LIKELY, horizon(), Math.max(1, runSeconds() / 4));
    }

    private double horizon() {
        return Math.max(runSeconds(), conditions.seconds() - runSeconds());
    }
}
