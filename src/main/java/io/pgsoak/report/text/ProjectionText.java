package io.pgsoak.report.text;

import io.pgsoak.diagnosis.projection.Projection;
import io.pgsoak.model.Format;
import io.pgsoak.model.IdKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** A projection for the terminal. */
public final class ProjectionText {
    private static final int MAX_FAILURES = 5;
    private static final int MAX_RELATIONS = 15;

    private final Projection projection;
    private final StringBuilder text = new StringBuilder();

    private ProjectionText(Projection projection) {
        this.projection = projection;
    }

    public static String render(String runId, Projection projection) {
        ProjectionText page = new ProjectionText(projection);
        page.heading(runId);
        page.figures();
        page.relations();
        page.text.append('\n');
        page.lines("Basis", projection.basis());
        return page.text.toString();
    }

    /** Such as {@code 91 GB (84 GB to 103 GB), and still growing}. */
    static String size(long bytes, long low, long high, boolean levelsOff) {
        return Cells.bytes(bytes) + " (" + Cells.bytes(low) + " to " + Cells.bytes(high) + "), and is "
                + (levelsOff ? "level" : "still growing");
    }

    private void heading(String runId) {
        line(
                "Run",
                runId + ", carried on from " + time(projection.measuredSeconds()) + " to "
                        + time(projection.seconds()));
        if (projection.rate() != 1 || !projection.changes().isEmpty()) {
            List<String> changes = new ArrayList<>(projection.changes());
            if (projection.rate() != 1) {
                changes.add(0, Format.number(projection.rate()) + " times the load");
            }
            line("What if", String.join(", ", changes));
        }
        text.append('\n');
        line("Outlook", projection.headline());
        List<String> later = projection.failures().stream()
                .skip(1)
                .map(Projection.Failure::text)
                .toList();
        lines("Then", later.subList(0, Math.min(MAX_FAILURES, later.size())));
        if (later.size() > MAX_FAILURES) {
            line("", "--json has " + (later.size() - MAX_FAILURES) + " more.");
        }
        text.append('\n');
    }

    private void figures() {
        line(
                "Database",
                "From " + Cells.bytes(projection.nowBytes()) + " to "
                        + size(
                                projection.bytes(),
                                projection.lowBytes(),
                                projection.highBytes(),
                                projection.levelsOff()));
        Projection.Load load = projection.vacuumLoad();
        if (load != null) {
            line(
                    "Autovacuum",
                    "From " + Format.percent(load.now()) + " of its capacity to " + Format.percent(load.then()) + " ("
                            + Format.percent(load.lowThen()) + " to " + Format.percent(load.highThen()) + ")"
                            + (load.subject() == null ? "" : ", most of it for " + load.subject())
                            + ". The shared budget needs "
                            + Format.number(load.costPerSecond()) + " units of cost a second today, and has "
                            + (load.budgetPerSecond() == null ? "no limit" : Cells.number(load.budgetPerSecond()))
                            + ".");
        }
        Projection.Disk disk = projection.disk();
        if (disk != null) {
            line(
                    "Disk",
                    "From " + Cells.bytes(disk.nowFreeBytes()) + " free to " + Cells.bytes(disk.freeBytes()) + " ("
                            + Cells.bytes(disk.lowFreeBytes()) + " to " + Cells.bytes(disk.highFreeBytes())
                            + "), after the database and its WAL");
        }
        Projection.Memory memory = projection.memory();
        if (memory.workingSetBytes() > 0) {
            line(
                    "Working set",
                    "From " + Cells.bytes(memory.nowWorkingSetBytes()) + " to " + Cells.bytes(memory.workingSetBytes())
                            + (memory.bytes() == null ? "" : ", in " + Cells.bytes(memory.bytes()) + " of memory"));
        }
        freezes(projection.freezes());
    }

    private void freezes(List<Projection.Freeze> freezes) {
        if (freezes.isEmpty()) {
            line("Freezes", "None by then");
            return;
        }
        line("Freezes", "The first " + freeze(freezes.get(0)));
        if (freezes.size() > 2) {
            line(
                    "",
                    "The next come after " + time(freezes.get(1).seconds()) + " and "
                            + time(freezes.get(2).seconds()) + ".");
        }
        Projection.Freeze longest =
                Collections.max(freezes, Comparator.comparingDouble(Projection.Freeze::vacuumSeconds));
        if (!longest.equals(freezes.get(0))) {
            line("", "The longest of the first " + freezes.size() + " " + freeze(longest));
        }
    }

    private static String freeze(Projection.Freeze freeze) {
        return "comes after " + time(freeze.seconds()) + (freeze.ids() == IdKind.MULTIXACT ? ", for multixacts" : "")
                + ". It reads " + Cells.bytes(freeze.readBytes()) + " of "
                + (freeze.tables() <= 1 ? freeze.subject() : Format.count(freeze.tables(), "table")) + " and writes "
                + Cells.bytes(freeze.writtenBytes()) + ", in " + Cells.seconds(Math.max(1, freeze.vacuumSeconds()))
                + ".";
    }

    private void relations() {
        List<Projection.Relation> all = projection.relations();
        if (all.isEmpty()) {
            return;
        }
        TextTable table = new TextTable("lrrrrl", "Relation", "Now", "Then", "Low", "High", "Level");
        all.stream()
                .limit(MAX_RELATIONS)
                .forEach(relation -> table.row(
                        relation.name() + (relation.name().startsWith("(") ? " " + relation.kind() : ""),
                        Cells.bytes(relation.nowBytes()),
                        Cells.bytes(relation.bytes()),
                        Cells.bytes(relation.lowBytes()),
                        Cells.bytes(relation.highBytes()),
                        relation.levelsOff() ? "yes" : "no"));
        text.append('\n').append(table.render(""));
        if (all.size() > MAX_RELATIONS) {
            text.append("--json has ").append(all.size() - MAX_RELATIONS).append(" smaller ones.\n");
        }
    }

    private static String time(long seconds) {
        return Cells.seconds((double) seconds);
    }

    private void lines(String label, List<String> values) {
        for (int i = 0; i < values.size(); i++) {
            line(i == 0 ? label : "", values.get(i));
        }
    }

    private void line(String label, String value) {
        text.append(Labels.line(label, value));
    }
}
