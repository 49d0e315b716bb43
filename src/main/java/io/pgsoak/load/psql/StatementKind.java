package io.pgsoak.load.psql;

import java.util.Arrays;
import java.util.regex.Pattern;

/** What must be done with a statement of a set-up, by how it begins. The first that fits applies. */
@SuppressWarnings("ImmutableEnumChecker") // A pattern has no state.
enum StatementKind {
    RUNS_PROGRAM("COPY\\b.*?\\b(FROM|TO)\\s+PROGRAM\\s*E?['$]"),
    /** It reaches beyond the database, or takes the session's state from pgsoak. */
    REFUSED(
            "ALTER\\s+(SYSTEM|SUBSCRIPTION)|(CREATE|DROP)\\s+(DATABASE|TABLESPACE|SUBSCRIPTION)|DISCARD\\s+ALL|(DROP|REASSIGN)\\s+OWNED|PREPARE\\s+TRANSACTION"),
    COPY_IN("COPY\\b.*\\bFROM\\s+STDIN\\b"),
    /** Output that nobody sees, what would change a schema or an extension that is there, and what pgsoak must decide. */
    SKIPPED(
            "COPY\\b.*\\bTO\\s+STDOUT\\b|COMMENT\\s+ON\\s+(SCHEMA|EXTENSION)\\b|ALTER\\s+SCHEMA\\b.*\\bOWNER\\s+TO\\b|(RE)?SET\\s+(SESSION\\s+AUTHORIZATION|client_encoding|NAMES|TRANSACTION)\\b"),
    BEGIN("BEGIN\\b|START\\s+TRANSACTION\\b"),
    COMMIT("(COMMIT|END)\\b"),
    ROLLBACK("(ROLLBACK|ABORT)\\b(?!.*\\bTO\\b)"),
    /** It names a role, a tablespace or a setting that this server may not have, and the data is the same without it. */
    OPTIONAL(
            "(GRANT|REVOKE|ALTER\\s+DEFAULT\\s+PRIVILEGES|CREATE\\s+POLICY|SECURITY\\s+LABEL)\\b|ALTER\\b.*\\bOWNER\\s+TO\\s+(\"[^\"]*\"|\\S+)$|SET\\s+(default_\\w+|transaction_timeout)\\b"),
    OUTSIDE_TRANSACTION(
            "(VACUUM|REINDEX|CLUSTER)\\b|ANALY[SZ]E$|CREATE\\s+(UNIQUE\\s+)?INDEX\\s+CONCURRENTLY\\b|ALTER\\s+TABLE\\b.*\\bDETACH\\b.*\\bCONCURRENTLY$"),
    /** It may commit, which it can only do outside a transaction. */
    MAY_COMMIT("(CALL|DO)\\b"),
    /** What it adds can be used only once it is committed. */
    NEEDS_COMMIT("ALTER\\s+TYPE\\b.*\\bADD\\s+VALUE\\b"),
    MAY_REPLACE("(DROP|TRUNCATE|CREATE\\s+OR\\s+REPLACE)\\b|ALTER\\b.*\\bDROP\\b"),
    PLAIN("");

    private final Pattern start;

    StatementKind(String start) {
        this.start = Pattern.compile(start, Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
    }

    static StatementKind of(String sql) {
        return Arrays.stream(values())
                .filter(kind -> kind.start.matcher(sql).lookingAt())
                .findFirst()
                .orElseThrow();
    }
}
