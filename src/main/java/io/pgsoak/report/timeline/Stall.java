package io.pgsoak.report.timeline;

import io.pgsoak.model.Cause;
import java.time.Instant;

/** A dip with its explanation. */
public record Stall(Instant from, Instant to, double seconds, Cause cause, String evidence, String advice) {}
