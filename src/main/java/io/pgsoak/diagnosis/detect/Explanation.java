package io.pgsoak.diagnosis.detect;

import io.pgsoak.model.Cause;
import io.pgsoak.model.Diagnosis;
import io.pgsoak.model.Severity;

/**
 * Why a fault has come about.
 *
 * @param evidence what points to the cause, in whole sentences
 */
public record Explanation(Cause cause, Blame blame, String evidence, String advice) {
    /** Where the cause lies. */
    public enum Blame {
        /** In one table or its options. */
        TABLE,
        /** In the server as a whole. */
        SERVER,
        /** In its storage, whose speed comes and goes on many hosts, or in something that is not known. */
        UNSURE,
        /** In pgsoak or in other work on the host, which does not count against the server. */
        ELSEWHERE
    }

    public static Explanation unknown(String evidence, String advice) {
        return new Explanation(Cause.UNKNOWN, Blame.UNSURE, evidence, advice);
    }

    /** The finding for a symptom that has this explanation. */
    public Finding of(String subject, Severity severity, String symptom) {
        return new Finding(
                subject,
                new Diagnosis(
                        blame == Blame.ELSEWHERE ? Severity.NOTICE : severity,
                        cause,
                        (symptom + " " + evidence).strip(),
                        advice));
    }
}
