package io.pgsoak.load.insert;

import io.pgsoak.model.Labelled;
import java.util.List;

/** The types of transaction. */
enum InsertOperation implements Labelled {
    INSERT,
    CREATE_INDEX,
    QUERY,
    PACED_INSERT;

    static final List<InsertOperation> ALL = List.of(values());
}
