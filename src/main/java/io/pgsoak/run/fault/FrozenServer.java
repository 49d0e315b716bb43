package io.pgsoak.run.fault;

import io.pgsoak.postgres.server.PrivateServer;
import java.util.Optional;

/** Every process of the server is stopped, as in a paused virtual machine. */
public final class FrozenServer implements Fault {
    @Override
    public Optional<String> intrusion() {
        return Optional.of("stops the server's processes with a signal");
    }

    @Override
    public Injection prepare(FaultTarget target) {
        PrivateServer server = target.sandbox().server();
        return () -> {
            server.freeze();
            return server::thaw;
        };
    }
}
