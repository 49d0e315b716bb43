package io.pgsoak.report.page;

import com.google.common.collect.ImmutableMap;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Labelled;
import io.pgsoak.report.Json;
import io.pgsoak.report.NotableEvents;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** The names and words that the page shares with the rest of pgsoak. */
final class Vocabulary {
    private Vocabulary() {}

    /** A script that defines them. */
    static String script() {
        Map<String, Object> words = ImmutableMap.of(
                "alerts", byLabel(AlertName.values(), name -> List.of(name.title(), name.preposition())),
                "causes", byLabel(Cause.values(), Cause::words),
                "wholeSubjects", AlertName.WHOLE_SUBJECTS,
                "notableEvents", NotableEvents.KINDS,
                "maxEvents", NotableEvents.MAX);
        return "const VOCABULARY = " + Json.tree(words) + ";\n";
    }

    private static <T extends Labelled> Map<String, Object> byLabel(T[] values, Function<T, Object> words) {
        return Stream.of(values).collect(ImmutableMap.toImmutableMap(Labelled::label, words));
    }
}
