package io.pgsoak.diagnosis.verdict;

import static java.util.Objects.requireNonNull;

import io.pgsoak.model.Format;
import io.pgsoak.model.SourceFigures;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleFunction;

/** A twin writes as its source did. One that does not says nothing of the source, which is no fault of the server's. */
final class FidelityCheck {
    private static final int MAX_NAMED = 6;

    private FidelityCheck() {}

    static Optional<Assessment> assess(Evidence run) {
        return Fidelity.of(run).map(twin -> assess(twin, run));
    }

    private static Assessment assess(Fidelity twin, Evidence run) {
        if (run.transactions() == 0
                || twin.tables().stream().anyMatch(table -> table.inserts().twin() == null)) {
            return Assessment.unseen("The twin's writes have not been measured in all of its tables.");
        }
        List<String> off = new ArrayList<>();
        for (Fidelity.Table table : twin.tables()) {
            note(off, "inserts into " + table.table(), table.inserts(), Format::number);
            note(off, "updates of " + table.table(), table.updates(), Format::number);
            note(off, "the HOT share of " + table.table(), table.hotShare(), Format::percent);
            note(off, "deletes from " + table.table(), table.deletes(), Format::number);
            note(off, "the size of " + table.table(), table.bytes(), Format::bytes);
        }
        note(off, "WAL", twin.walBytes(), Format::bytes);
        String statements = twin.notReproduced().isEmpty()
                ? ""
                : " Statements of the source's that it does not run had "
                        + Format.percent(twin.notReproduced().stream()
                                .mapToDouble(SourceFigures.Statement::share)
                                .sum())
                        + " of the writes.";
        if (off.isEmpty()) {
            return Assessment.ok("The twin is within " + Format.percent(Fidelity.TOLERANCE) + " of its source on "
                    + Format.count(twin.tables().size(), "table")
                    + (twin.walBytes().off() == null
                            ? ". WAL is compared only at the captured rate and size."
                            : " and on WAL.")
                    + statements);
        }
        return Assessment.unseen("The twin is off by over " + Format.percent(Fidelity.TOLERANCE) + " in "
                + String.join("; ", off.subList(0, Math.min(MAX_NAMED, off.size())))
                + (off.size() > MAX_NAMED ? "; and " + (off.size() - MAX_NAMED) + " more." : ".") + statements
                + (twin.walBytes().differs()
                        ? " WAL swings with checkpoints, so both the capture and the run should span a few."
                        : "")
                + (twin.settings().isEmpty()
                        ? ""
                        : " The target differs from the source in "
                                + Format.count(twin.settings().size(), "setting") + "."));
    }

    private static void note(List<String> off, String what, Fidelity.Figure figure, DoubleFunction<String> format) {
        if (figure.differs()) {
            off.add(what + ", " + format.apply(requireNonNull(figure.twin())) + " against "
                    + format.apply(requireNonNull(figure.source())));
        }
    }
}
