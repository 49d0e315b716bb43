package io.pgsoak.model;

import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * How the server's settings can be changed by pgsoak's role.
 *
 * @param managed whether a service or an operator keeps the configuration, so that ALTER SYSTEM is refused
 * @param granted the settings that a role other than a superuser may both alter and reload
 * @param sources of the settings that are not at their defaults
 */
public record SettingAccess(boolean superuser, boolean managed, Set<String> granted, Map<String, Source> sources) {
    /** Where nothing else is known. */
    public static final SettingAccess SUPERUSER = new SettingAccess(true, false, Set.of(), Map.of());

    /** Where a value comes from. */
    public enum Source implements Labelled {
        FILE,
        /** Or a file whose name this role cannot see. */
        ALTER_SYSTEM,
        COMMAND_LINE,
        DATABASE
    }

    public SettingAccess {
        granted = Set.copyOf(granted);
        sources = Map.copyOf(sources);
    }

    /** Whether this role's ALTER SYSTEM is accepted, and has an effect. */
    public boolean canAlter(String name) {
        return isPermitted(name) && !managed && override(name).isEmpty();
    }

    public boolean isPermitted(String name) {
        return superuser || granted.contains(name);
    }

    /** Where it is set, if that wins over ALTER SYSTEM. */
    public Optional<String> override(String name) {
        return Optional.ofNullable(sources.get(name)).map(source -> switch (source) {
            case COMMAND_LINE -> "on the server's command line";
            case DATABASE -> "for the database";
            case FILE, ALTER_SYSTEM -> null;
        });
    }
}
