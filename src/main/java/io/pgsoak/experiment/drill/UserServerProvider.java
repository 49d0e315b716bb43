package io.pgsoak.experiment.drill;

import static com.google.common.base.Preconditions.checkArgument;

import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.postgres.Database;
import io.pgsoak.run.fault.FaultTarget;
import java.util.Map;
import java.util.Set;

/** Gives each drill a new schema on the user's server, and drops it afterwards. */
final class UserServerProvider implements ServerProvider {
    private final DrillSetup setup;
    private final Database database;

    UserServerProvider(DrillSetup setup, ConnectionString url) {
        this.setup = setup;
        this.database = new Database(url);
    }

    @Override
    public String prepare(Set<DrillLoad.Source> sources) {
        return database.checkServer().text();
    }

    @Override
    public DrillServer open(DrillLoad drillLoad, long seed, Map<String, String> settings) throws InterruptedException {
        checkArgument(settings.isEmpty() && drillLoad.source() == DrillLoad.Source.TPCC, "not for a user's server");
        String schema = CleanupLog.noteSchema(setup.directory(), database.place());
        Runnable removal = () -> CleanupLog.dropSchema(setup, database, schema);
        try {
            setup.load(database, schema);
            return new DrillServer(
                    setup.config(drillLoad, seed, schema),
                    new FaultTarget(database, schema, drillLoad.busiestTable(), null),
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
