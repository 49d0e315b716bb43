package io.pgsoak.capture.sql;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/**
 * A name in a statement that may be a table's.
 *
 * @param schema empty if it has none
 * @param end the place after it
 */
public record TableName(String schema, String name, int end) {
    static TableName at(Tokens tokens, int from) {
        int place = tokens.at(from).is("only") ? from + 1 : from;
        String schema = "";
        while (tokens.at(place + 1).is(".") && tokens.at(place + 2).isName()) {
            schema = tokens.at(place).name();
            place += 2;
        }
        return new TableName(
                schema, tokens.at(place).isName() ? tokens.at(place).name() : "", place + 1);
    }

    /** Those that follow where a table can, by their places. */
    public static Map<Integer, TableName> all(Tokens tokens) {
        Map<Integer, TableName> found = new LinkedHashMap<>();
        Set<Integer> listing = new HashSet<>();
        for (int place = 0; place < tokens.size(); place++) {
            Tokens.Token token = tokens.at(place);
            if (token.is("from truncate")) {
                listing.add(token.depth());
            } else if (token.is("select where group order limit set returning")) {
                listing.remove(token.depth());
            }
            if (token.is("from join into update using table copy truncate")
                    || (token.is(",") && listing.contains(token.depth()))) {
                int next = place + 1;
                while (tokens.at(next).is("( only")) {
                    next++;
                }
                if (tokens.at(next).isName() && !tokens.at(next).is("table")) {
                    found.put(next, at(tokens, next));
                }
            }
        }
        return found;
    }
}
