package io.pgsoak.drill.site;

import static com.google.common.base.Preconditions.checkArgument;

import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.fault.Victim;
import io.pgsoak.pg.Database;
import java.util.Map;
import java.util.Set;

/** Gives each drill a new schema on the user's server, and drops it afterwards. */
public final class UserSite implements Site {
    private final Setup setup;
    private final Database database;

    public UserSite(Setup setup, ConnectionString url) {
        this.setup = setup;
        this.database = new Database(url);
    }

    @Override
    public String prepare(Set<Traffic.Source> sources) {
        return database.greet().text();
    }

    @Override
    public Venue open(Traffic traffic, long seed, Map<String, String> settings) throws InterruptedException {
        checkArgument(settings.isEmpty() && traffic.source() == Traffic.Source.TPCC, "not for a user's server");
        String schema = Leftovers.noteSchema(setup.directory(), database.place());
        Runnable removal = () -> Leftovers.dropSchema(setup, database, schema);
        try {
            setup.load(database, schema);
            return new Venue(
                    setup.config(traffic, seed, schema),
                    new Victim(database, schema, traffic.busiestTable(), null),
                    null,
                    removal);
        } catch (InterruptedException | RuntimeException e) {
            removal.run();
            throw e;
        }
    }

    @Override
    public void close() {}
}
