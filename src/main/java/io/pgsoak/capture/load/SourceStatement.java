package io.pgsoak.capture.load;

import com.google.common.base.Ascii;
import io.pgsoak.capture.sql.Tokens;
import io.pgsoak.capture.sql.WriteClause;
import java.util.ArrayList;
import java.util.List;

/** A statement of the source's, and the steps that stand for it. Those that differ only in constants count as one. */
final class SourceStatement {
    final Tokens tokens;
    final List<TwinStep> steps = new ArrayList<>();
    /** What it and the routines that it calls may write. */
    final List<WriteClause> clauses = new ArrayList<>();

    double calls;
    double rows;
    double walBytes;
    /** Why the twin does not run it; empty if it does, or if it is none of the load. */
    String obstacle = "";

    SourceStatement(Tokens tokens) {
        this.tokens = tokens;
    }

    /** Of a command such as SET or ALTER ROLE, even the bare words may be values. */
    String text() {
        return tokens.at(0).is("select insert update delete merge with call copy truncate table (")
                ? tokens.withoutConstants()
                : Ascii.toUpperCase(tokens.at(0).text()) + " ...";
    }

    boolean beginsTransaction() {
        return tokens.at(0).is("begin start");
    }

    boolean controlsTransaction() {
        return tokens.at(0).is("begin start commit end rollback abort savepoint release");
    }
}
