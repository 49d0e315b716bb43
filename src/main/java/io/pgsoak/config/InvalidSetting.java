package io.pgsoak.config;

import java.util.List;

/** Thrown by the constructor of a record of settings. {@link ConfigGroup} adds the full key and what was given. */
public final class InvalidSetting extends RuntimeException {
    final transient List<String> path;
    final String expected;

    /** Takes the key within the record's group, and the end of the sentence "It must be". */
    public InvalidSetting(String key, String expected) {
        this(List.of(key), expected);
    }

    /** For a key in a group further down; or, with an empty path, for the value that is being read. */
    public InvalidSetting(List<String> path, String expected) {
        super(expected);
        this.path = path;
        this.expected = expected;
    }
}
