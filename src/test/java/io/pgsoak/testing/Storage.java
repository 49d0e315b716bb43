package io.pgsoak.testing;

import java.util.stream.Stream;

/** Where a test keeps its history. */
public enum Storage {
    SQLITE,
    POSTGRES;

    /** The settings for a new, empty store, after some others. */
    public String[] with(String... assignments) {
        return this == SQLITE
                ? assignments
                : Stream.concat(
                                Stream.of(assignments),
                                Stream.of("store.url="
                                        + TestServer.shared().emptyDatabase().url()))
                        .toArray(String[]::new);
    }
}
