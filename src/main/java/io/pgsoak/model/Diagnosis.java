package io.pgsoak.model;

/**
 * What a detector has to say about a fault.
 *
 * @param evidence what was seen, in numbers
 * @param advice what to do about it
 */
public record Diagnosis(Severity severity, Cause cause, String evidence, String advice) {}
