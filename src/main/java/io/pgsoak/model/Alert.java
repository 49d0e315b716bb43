package io.pgsoak.model;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One firing of an alert. Its name, subject and firing time identify it; the diagnosis is the latest one.
 *
 * @param beganAt when the fault began, as far as its detector can tell; no later than it fired
 * @param root the alert that this one follows from; null if it is a finding of its own
 */
public record Alert(
        AlertName name,
        String subject,
        Diagnosis diagnosis,
        Instant beganAt,
        Instant firedAt,
        @Nullable Instant resolvedAt,
        @Nullable Id root) {
    /** What tells one firing from all others in its run. */
    public record Id(AlertName name, String subject, Instant firedAt) {}

    public static Alert fired(AlertName name, String subject, Diagnosis diagnosis, Instant at) {
        return new Alert(name, subject, diagnosis, at, at, null, null);
    }

    public Alert since(Instant began) {
        return new Alert(name, subject, diagnosis, began, firedAt, resolvedAt, root);
    }

    public Id id() {
        return new Id(name, subject, firedAt);
    }

    /** The name of the cluster's node that it is about; empty if it is about none. */
    public String node() {
        return Node.nameIn(subject);
    }

    public boolean isFiring() {
        return resolvedAt == null;
    }

    public boolean isUnresolvedProblem() {
        return isFiring() && diagnosis.severity() == Severity.PROBLEM;
    }

    public Alert with(Diagnosis latest) {
        return new Alert(name, subject, latest, beganAt, firedAt, resolvedAt, root);
    }

    public Alert under(@Nullable Id newRoot) {
        return new Alert(name, subject, diagnosis, beganAt, firedAt, resolvedAt, newRoot);
    }

    public Alert resolved(Instant at) {
        return new Alert(name, subject, diagnosis, beganAt, firedAt, at, root);
    }

    /** What is wrong, and why, in words. */
    public String headline() {
        return name.headline(subject, diagnosis.cause());
    }

    /** As logs name it, and as it is silenced. */
    public String title() {
        return name.label() + " on " + Format.oneLine(subject);
    }
}
