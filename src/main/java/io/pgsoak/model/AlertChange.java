package io.pgsoak.model;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A step in the life of an alert, with the alert as it then stands. */
public record AlertChange(Kind kind, Instant at, Alert alert) {
    /** The steps. */
    public enum Kind implements Labelled {
        FIRED,
        /** Its severity or its cause is another, or it has become a finding of its own. */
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

    /** How the timeline shows it, if it is news. */
    public Optional<Event> event() {
        Diagnosis diagnosis = alert.diagnosis();
        String cause = diagnosis.cause() == Cause.UNKNOWN
                ? ""
                : ", " + diagnosis.cause().label();
        String text = alert.title() + " (" + diagnosis.severity().label() + cause + "): " + diagnosis.evidence();
        String subject = alert.name().label();
        return switch (kind) {
            case FIRED -> Optional.of(Event.of(Event.Kind.ALERT_FIRED, at, subject, text));
            case CHANGED -> Optional.of(Event.of(Event.Kind.ALERT_CHANGED, at, subject, text));
            case UPDATED -> Optional.empty();
            case RESOLVED ->
                Optional.of(Event.of(
                        Event.Kind.ALERT_RESOLVED,
                        at,
                        subject,
                        "Resolved: " + alert.title() + ", after "
                                + Format.duration(Duration.between(alert.firedAt(), at)) + "."));
        };
    }

    /** Whether it is worth telling anybody. */
    public boolean isNews() {
        return kind != Kind.UPDATED;
    }
}
