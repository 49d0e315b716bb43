package io.pgsoak.sample.server;

import io.pgsoak.model.Labelled;
import io.pgsoak.model.Secrets;
import io.pgsoak.model.ServerSettings;
import io.pgsoak.model.SettingAccess;
import io.pgsoak.postgres.Database;
import io.pgsoak.postgres.Failures;
import io.pgsoak.sample.QueryRow;
import io.pgsoak.sample.SamplerConnection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jdbi.v3.core.JdbiException;

/**
 * A server's settings and its relations' options, read once.
 *
 * @param changed the names of the settings that differ from PostgreSQL's defaults
 * @param options by relation, each as in {@code fillfactor=90}
 * @param tables those in {@code public} and in one other schema
 */
public record TargetSettings(
        ServerSettings settings, Set<String> changed, Map<String, List<String>> options, Set<String> tables) {
    /** It only reads. */
    public static TargetSettings read(Database database, String schema) {
        database.checkServer();
        try (SamplerConnection connection = SamplerConnection.once(database)) {
            List<QueryRow> rows = connection.settings();
            Map<String, List<String>> options = new TreeMap<>();
            connection.rows("relation_options").forEach(row -> options.put(row.text("name"), row.texts("options")));
            return new TargetSettings(
                    withAccess(
                            rows.stream().collect(Collectors.toMap(row -> row.text("name"), row -> row.text("value"))),
                            connection),
                    rows.stream()
                            .filter(row -> row.is("changed"))
                            .map(row -> row.text("name"))
                            .collect(Collectors.toSet()),
                    options,
                    connection.rows("table_names", Map.of("other", schema)).stream()
                            .map(row -> row.text("name"))
                            .collect(Collectors.toSet()));
        } catch (JdbiException e) {
            throw Failures.explain("Cannot read the settings of " + database.place(), e);
        }
    }

    /** Masks the secrets among some values, and adds how they can be changed. */
    static ServerSettings withAccess(Map<String, String> values, SamplerConnection connection) {
        QueryRow row = connection.row("setting_access");
        return new ServerSettings(
                Secrets.maskSettings(values),
                new SettingAccess(
                        row.is("superuser"),
                        row.is("managed"),
                        row.is("superuser") || !row.is("may_reload")
                                ? Set.of()
                                : connection.rows("setting_grants").stream()
                                        .map(grant -> grant.text("name"))
                                        .collect(Collectors.toSet()),
                        row.texts("sources").stream()
                                .map(pair -> pair.split("=", 2))
                                .collect(Collectors.toMap(
                                        pair -> pair[0],
                                        pair -> Labelled.parse(SettingAccess.Source.class, pair[1])))));
    }
}
