package io.pgsoak.experiment.drill;

import io.pgsoak.model.Alert;
import io.pgsoak.model.AlertChange;
import io.pgsoak.model.Diagnosis;
import io.pgsoak.model.Format;
import io.pgsoak.model.Severity;
import java.time.Duration;
import java.util.Locale;
import java.util.function.Consumer;

/** Tells the user how drills go: each step of a single one, or the result of each of many. */
public final class DrillProgress {
    private static final String INDENT = " ".repeat(8);

    private final Consumer<String> lines;
    private final boolean stepByStep;

    /** Takes what prints a line. Several threads call it. */
    public DrillProgress(Consumer<String> lines, boolean stepByStep) {
        this.lines = lines;
        this.stepByStep = stepByStep;
    }

    void say(String line) {
        lines.accept(Format.oneLine(line));
    }

    void step(Duration at, String what) {
        if (stepByStep) {
            lines.accept(
                    String.format(Locale.ROOT, "%4d s  %s", at.plusMillis(500).toSeconds(), Format.oneLine(what)));
        }
    }

    void alert(Duration at, AlertChange change) {
        Alert alert = change.alert();
        Diagnosis diagnosis = alert.diagnosis();
        if (change.kind() == AlertChange.Kind.RESOLVED) {
            step(at, "Resolved: " + alert.title() + ".");
        } else if (change.isNews() && stepByStep) {
            Alert.Id root = alert.root();
            step(
                    at,
                    (diagnosis.severity() == Severity.PROBLEM ? "Problem: " : "Notice: ") + alert.title() + ", cause "
                            + diagnosis.cause().label()
                            + (root == null
                                    ? "."
                                    : ", following from " + root.name().label() + "."));
            if (root == null) {
                lines.accept(INDENT + Format.oneLine(diagnosis.evidence()));
                lines.accept(INDENT + Format.oneLine(diagnosis.advice()));
            }
        }
    }

    void ended(DrillResult outcome, int done, int all) {
        if (!stepByStep) {
            say("[" + done + "/" + all + "] " + outcome.title() + ": " + outcome.describe());
        }
    }
}
