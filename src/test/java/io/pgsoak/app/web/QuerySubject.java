package io.pgsoak.app.web;

import com.google.common.base.Splitter;
import io.pgsoak.fuzz.Subject;
import java.util.List;

/** The API's query parameters, for the fuzzer. */
public final class QuerySubject {
    private QuerySubject() {}

    public static Subject of() {
        return Subject.ofText(
                "query", 50, List.of("1700000000&2026-01-31T09:30:00.5 01:00&5m&100&pgsoak_dead_rows&gap"), text -> {
                    List<String> values = Splitter.on('&').splitToList(text + "&&&&&");
                    QueryParams.range(values.get(0), values.get(1));
                    QueryParams.step(values.get(2));
                    QueryParams.limit(values.get(3), 1000);
                    QueryParams.metrics(values.subList(4, 5));
                    QueryParams.kinds(values.subList(5, 6));
                });
    }
}
