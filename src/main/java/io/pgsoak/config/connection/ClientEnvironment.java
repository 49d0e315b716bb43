package io.pgsoak.config.connection;

import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Where libpq looks for what a connection string leaves out.
 *
 * @param variables {@code HOME} and the {@code PG*} variables, among others
 * @param files gives the text of a service file, or nothing if there is no such file
 */
public record ClientEnvironment(Map<String, String> variables, Function<String, Optional<String>> files) {
    public ClientEnvironment {
        variables = Map.copyOf(variables);
    }

    /** One with no service file. */
    public static ClientEnvironment of(Map<String, String> variables) {
        return new ClientEnvironment(variables, file -> Optional.empty());
    }

    /** An empty variable counts as unset. */
    Optional<String> variable(String name) {
        return Optional.ofNullable(variables.get(name)).filter(value -> !value.isEmpty());
    }
}
