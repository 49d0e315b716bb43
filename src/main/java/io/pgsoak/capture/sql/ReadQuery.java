package io.pgsoak.capture.sql;

import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.regex.Pattern;

/**
 * A query whose text is kept. {@code pg_stat_statements} has none of its constants, and none may be copied, so each is made up
 * from where it stands.
 *
 * @param slots by the places of its constants
 */
public record ReadQuery(Tokens tokens, Map<Integer, Slot> slots) {
    private static final String COMPARISONS = "= <> != < <= > >= like ilike @> <@ && ? @@";
    /** These do more than read. */
    private static final Pattern EFFECTS =
            Pattern.compile("nextval|setval|currval|lastval|set_config|pg_\\w+|lo_\\w+|dblink\\w*|into|;");

    /** What a constant is for. */
    public enum Use {
        EQUAL,
        /** An array of values that a column may equal. */
        ANY,
        LOWER_BOUND,
        UPPER_BOUND,
        LIMIT,
        /** The slot's text will do. */
        FIXED
    }

    /**
     * One constant.
     *
     * @param qualifier the table or alias before the column; empty if there is none
     * @param text the column's name, or the SQL of a fixed one
     * @param nth its place in a list
     */
    public record Slot(Use use, String qualifier, String text, int nth) {
        static Optional<Slot> fixed(String sql) {
            return Optional.of(new Slot(Use.FIXED, "", sql, 0));
        }
    }

    /** Empty unless it only reads, and each of its constants has a known use. */
    public static Optional<ReadQuery> of(Tokens tokens) {
        if (!tokens.at(0).is("select with table (")
                || tokens.all().stream()
                        .anyMatch(token -> token.kind() != Tokens.Kind.CONSTANT
                                && !token.is("pg_catalog")
                                && EFFECTS.matcher(token.name()).matches())) {
            return Optional.empty();
        }
        Map<Integer, Slot> slots = new TreeMap<>();
        for (int place = 0; place < tokens.size(); place++) {
            if (tokens.at(place).kind() == Tokens.Kind.CONSTANT) {
                Optional<Slot> slot = slot(tokens, place);
                if (slot.isEmpty()) {
                    return Optional.empty();
                }
                slots.put(place, slot.get());
            }
        }
        return Optional.of(new ReadQuery(tokens, slots));
    }

    /** Takes the SQL of each constant, by its place. */
    public String write(IntFunction<String> constants) {
        return tokens.write(place -> slots.containsKey(place)
                ? constants.apply(place)
                : tokens.at(place).text());
    }

    private static Optional<Slot> slot(Tokens tokens, int place) {
        Tokens.Token before = tokens.at(place - 1);
        int open = place;
        int nth = 0;
        while (open >= 0 && tokens.at(open).depth() >= tokens.at(place).depth()) {
            nth += tokens.at(open).is(",")
                            && tokens.at(open).depth() == tokens.at(place).depth()
                    ? 1
                    : 0;
            open--;
        }
        Tokens.Token function = tokens.at(open - 1);
        boolean listed = before.is("( [ ,");
        if (isPartOfSyntax(tokens, place, open)) {
            return Slot.fixed(tokens.at(place).text());
        } else if (before.is("limit first next")) {
            return Optional.of(new Slot(Use.LIMIT, "", "", 0));
        } else if (before.is(COMPARISONS)) {
            int end = place - 2 - (tokens.at(place - 2).is("not") ? 1 : 0);
            return column(
                            tokens,
                            end,
                            before.is("> >=") ? Use.LOWER_BOUND : before.is("< <=") ? Use.UPPER_BOUND : Use.EQUAL,
                            before.is("<> !=") ? 1 : 0)
                    .or(() -> tokens.at(end).is(")") ? Slot.fixed("NULL") : Optional.empty());
        } else if (before.is("between")) {
            return column(tokens, place - 2, Use.LOWER_BOUND, 0);
        } else if (before.is("and")
                && tokens.between(Math.max(0, place - 5), place).has("between")) {
            int between = place - 5;
            while (!tokens.at(between).is("between")) {
                between++;
            }
            return column(tokens, between - 1, Use.UPPER_BOUND, 1);
        } else if (listed && function.is("in")) {
            return column(tokens, open - (tokens.at(open - 2).is("not") ? 3 : 2), Use.EQUAL, nth);
        } else if (listed && function.is("any") && tokens.at(open - 2).is("=")) {
            return column(tokens, open - 3, Use.ANY, 0);
        } else if (listed && function.is("array") && tokens.at(open - 3).is("any")) {
            return column(tokens, open - 5, Use.EQUAL, nth);
        } else if (listed
                && function.is("lower upper cast")
                && tokens.at(open - 2).is(COMPARISONS)) {
            return column(tokens, open - 3, Use.EQUAL, 0);
        } else if (tokens.at(place + 1).is("=") && tokens.at(place + 2).isName()) {
            return column(tokens, TableName.at(tokens, place + 2).end() - 1, Use.EQUAL, 0);
        }
        return neutral(before, function, listed && nth == 0, tokens.at(place + 1));
    }

    /** A position in ORDER BY or GROUP BY, or a type's modifier. */
    private static boolean isPartOfSyntax(Tokens tokens, int place, int open) {
        if (!tokens.at(place).text().matches("\\d{1,4}")) {
            return false;
        }
        int start = place - 1;
        while (start > open
                && !(tokens.at(start).depth() == tokens.at(place).depth()
                        && tokens.at(start).is("by select where having limit offset"))) {
            start--;
        }
        return (tokens.at(place - 1).is("by ,") && tokens.at(start).is("by"))
                || tokens.at(open - 1).is("varchar varying char character numeric decimal timestamp timestamptz bit");
    }

    /** What changes nothing of which rows are read. */
    private static Optional<Slot> neutral(
            Tokens.Token before, Tokens.Token function, boolean firstArgument, Tokens.Token after) {
        if (before.is("offset")) {
            return Slot.fixed("0");
        } else if (before.is("interval")) {
            return Slot.fixed("'1 minute'");
        } else if (before.is("zone")) {
            return Slot.fixed("'UTC'");
        } else if (firstArgument && function.is("extract")) {
            return Slot.fixed("epoch");
        } else if (firstArgument && function.is("date_trunc date_part")) {
            return Slot.fixed("'day'");
        } else if (before.is("then else") || function.is("coalesce nullif greatest least")) {
            return Slot.fixed("NULL");
        } else if (before.is("where and or on") && !after.is(COMPARISONS + " :: is")) {
            return Slot.fixed("true");
        } else if (before.is("-> ->> ||") || function.is("json_build_object jsonb_build_object string_agg concat")) {
            return Slot.fixed("'a'");
        }
        boolean number = before.is("select + - * / %")
                || (before.is(",") && !function.isName())
                || function.is("count round select exists")
                || after.is("as");
        return number && !after.is("::") ? Slot.fixed("1") : Optional.empty();
    }

    /** Takes the last token of a column, which may have a cast after it, and lower() or upper() around it. */
    private static Optional<Slot> column(Tokens tokens, int end, Use use, int nth) {
        int place = end;
        for (boolean peeled = true; peeled; ) {
            int skip = tokens.at(place - 1).is("::") ? 2 : tokens.at(place).is(")") ? 1 : 0;
            place -= skip;
            peeled = skip > 0;
        }
        String qualifier = tokens.at(place - 1).is(".") ? tokens.at(place - 2).name() : "";
        int start = place - (qualifier.isEmpty() ? 1 : 3);
        boolean inFunction = place < end
                && tokens.at(start).is("(")
                && tokens.at(start - 1).isName()
                && !tokens.at(start - 1).is("lower upper where and or on not");
        return tokens.at(place).isName() && !inFunction
                ? Optional.of(new Slot(use, qualifier, tokens.at(place).name(), nth))
                : Optional.empty();
    }
}
