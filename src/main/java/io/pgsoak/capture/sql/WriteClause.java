package io.pgsoak.capture.sql;

import com.google.common.base.Ascii;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * An INSERT, an UPDATE or a DELETE, which may be a part of a statement or of a routine.
 *
 * @param columns those that it lists or sets; empty if it does not say
 * @param main whether the statement's count of rows is that of this clause
 * @param oldestFirst whether it takes rows by their order or by a range, and not by a key
 */
public record WriteClause(
        Change change,
        TableName table,
        Map<String, Assignment> columns,
        boolean main,
        boolean oldestFirst,
        boolean skipsLocked,
        boolean skipsConflicts) {
    /** What is done to rows. */
    public enum Change {
        INSERT,
        UPDATE,
        DELETE
    }

    /** What a column is set to. */
    public enum Assignment {
        VALUE,
        NOW,
        /** Its own value, and a little more or less. */
        COUNTER
    }

    /** Takes whether the text is a statement of its own. */
    public static List<WriteClause> in(Tokens tokens, boolean statement) {
        List<WriteClause> clauses = new ArrayList<>();
        for (int place = 0; place < tokens.size(); place++) {
            Tokens.Token token = tokens.at(place);
            if (!token.is("insert update delete merge copy")) {
                continue;
            }
            Tokens rest = tokens.between(place, tokens.find(place, ""));
            boolean main = statement && token.depth() == 0;
            if (token.is("insert") && rest.at(1).is("into")) {
                insert(rest, TableName.at(rest, 2), main, clauses);
            } else if (token.is("copy")
                    && place == 0
                    && rest.at(rest.find(0, "from to")).is("from")) {
                insert(rest, TableName.at(rest, 1), main, clauses);
            } else if (token.is("update") && namesItsTable(tokens.at(place - 1), rest)) {
                boolean own = statement && !tokens.at(place - 1).is("then");
                clauses.add(of(
                        Change.UPDATE,
                        TableName.at(rest, 1),
                        assignments(rest, rest.find(0, "set")),
                        own && main,
                        rest,
                        own ? tokens : rest));
            } else if (token.is("delete") && rest.at(1).is("from")) {
                clauses.add(of(Change.DELETE, TableName.at(rest, 2), Map.of(), main, rest, statement ? tokens : rest));
            } else if (token.is("merge") && rest.at(1).is("into")) {
                Arrays.stream(Change.values())
                        .filter(change -> rest.has(Ascii.toLowerCase(change.name())))
                        .forEach(change -> clauses.add(new WriteClause(
                                change,
                                TableName.at(rest, 2),
                                change == Change.UPDATE ? assignments(rest, rest.find(0, "set")) : Map.of(),
                                false,
                                false,
                                false,
                                false)));
            }
        }
        return clauses;
    }

    /** Whether an UPDATE is no lock, and no action of a MERGE, a conflict or a foreign key. */
    private static boolean namesItsTable(Tokens.Token before, Tokens update) {
        return before.is("then")
                ? !update.at(1).is("set")
                : !before.is("for do on key")
                        && update.at(update.find(0, "set")).is("set");
    }

    private static void insert(Tokens rest, TableName table, boolean main, List<WriteClause> clauses) {
        int open = table.end() + (rest.at(table.end()).is("as") ? 2 : 0);
        Map<String, Assignment> columns = new LinkedHashMap<>();
        if (rest.at(open).is("(") && !rest.at(open + 1).is("select with")) {
            rest.between(open + 1, rest.find(open + 1, ""))
                    .names()
                    .forEach(column -> columns.put(column, Assignment.VALUE));
        }
        int conflict = rest.find(0, "conflict");
        int set = conflict < rest.size() ? rest.find(conflict, "set") : conflict;
        clauses.add(new WriteClause(
                Change.INSERT, table, columns, main && set == rest.size(), false, false, conflict < rest.size()));
        if (set < rest.size()) {
            clauses.add(new WriteClause(Change.UPDATE, table, assignments(rest, set), false, false, false, false));
        }
    }

    /** Takes the clause, and the text in which its rows may be chosen. */
    private static WriteClause of(
            Change change,
            TableName table,
            Map<String, Assignment> columns,
            boolean main,
            Tokens clause,
            Tokens around) {
        Tokens condition = clause.between(clause.find(0, "where"), clause.find(0, "returning"));
        return new WriteClause(
                change,
                table,
                columns,
                main,
                around.has("limit fetch min") || condition.has("< <="),
                around.has("locked"),
                false);
    }

    private static Map<String, Assignment> assignments(Tokens tokens, int set) {
        Map<String, Assignment> columns = new LinkedHashMap<>();
        int end = set < tokens.size() ? tokens.find(set, "from where returning") : set;
        for (int from = set + 1; from < end; ) {
            int to = Math.min(end, tokens.find(from, ","));
            int equals = Math.min(to, tokens.find(from, "="));
            Tokens value = tokens.between(equals + 1, to);
            for (String column : tokens.between(from, equals).names()) {
                columns.put(
                        column,
                        value.at(0)
                                        .is(
                                                "now current_timestamp localtimestamp clock_timestamp statement_timestamp transaction_timestamp")
                                ? Assignment.NOW
                                : value.names().contains(column) && value.has("+ -") && !value.has("case")
                                        ? Assignment.COUNTER
                                        : Assignment.VALUE);
            }
            from = to + 1;
        }
        return columns;
    }
}
