package io.pgsoak.model.alert;

import io.pgsoak.model.Labelled;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A step in the life of an alert, with the alert as it then stands. */
public record AlertChange(Kind kind, Instant at, Alert alert) {
    /** The steps. */
    public enum Kind implements Labelled {
        FIRED,
        /** Its severity or its cause is another. */
        CHANGED,
        /** Only its evidence, advice or root is newer. That is stored, but nobody is told. */
        UPDATED,
        RESOLVED
    }

    /** The step from how an alert stood, if it did, to how it stands. */
    public static AlertChange between(@Nullable Alert before, Alert after, Instant at) {
        if (before == null) {
            return new AlertChange(Kind.FIRED, at, after);
        }
        if (!after.isFiring()) {
            return new AlertChange(Kind.RESOLVED, at, after);
        }
        boolean same = before.diagnosis().severity() == after.diagnosis().severity()
                && before.diagnosis().cause() == after.diagnosis().cause();
        return new AlertChange(same ? Kind.UPDATED : Kind.CHANGED, at, after);
    }

    /** Whether it is worth telling anybody. */
    public boolean isNews() {
        return kind != Kind.UPDATED;
    }
}
