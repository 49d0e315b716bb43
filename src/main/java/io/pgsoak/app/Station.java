package io.pgsoak.app;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.pgsoak.config.Config;
import io.pgsoak.notify.Notifier;
import io.pgsoak.notify.Pace;
import io.pgsoak.render.Json;
import io.pgsoak.run.DataDir;
import io.pgsoak.run.Soak;
import io.pgsoak.run.Stop;
import io.pgsoak.store.Store;
import io.pgsoak.web.Health;
import io.pgsoak.web.Meters;
import java.util.List;

/** What {@code run} and {@code server} both stand on: the claimed data directory, its store, HTTP, and alerts going out. */
public final class Station implements AutoCloseable {
    private final Http http;
    private final DataDir.Claim claim;
    private final Notifier notifier;
    private final Soak.Context context;

    public Station(Config config, Stop stop, Soak.OnStop onStop) {
        Framework framework = new Framework(config).startLogging();
        DataDir dataDir = new DataDir(config.dataDir());
        // A second pgsoak in the same directory most likely wants the same port too, and the directory is the better
        // clue.
        if (dataDir.owner().isPresent()) {
            dataDir.claim().close();
        }
        http = new Http(framework);
        claim = dataDir.claim();
        Store store = Store.open(dataDir.history());
        Meters meters = new Meters();
        Health health = new Health();
        Narrator narrator = new Narrator();
        http.start(store, meters, health);
        notifier = new Notifier(config.notifications(), store, Json.styled(new ObjectMapper()), Pace.USUAL);
        context =
                new Soak.Context(dataDir, notifier.store(), stop, onStop, narrator, List.of(meters, health, narrator));
    }

    public Soak.Context context() {
        return context;
    }

    public void awaitHttp() {
        http.await();
    }

    @Override
    public void close() {
        notifier.close();
        http.close();
        claim.close();
    }
}
