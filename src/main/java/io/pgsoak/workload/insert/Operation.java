package io.pgsoak.workload.insert;

import io.pgsoak.model.Labelled;
import java.util.List;

/** The types of transaction. */
enum Operation implements Labelled {
    INSERT,
    CREATE_INDEX,
    QUERY,
    PACED_INSERT;

    static final List<Operation> ALL = List.of(values());
}
