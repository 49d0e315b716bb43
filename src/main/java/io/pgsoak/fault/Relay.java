package io.pgsoak.fault;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A stretch of network in front of a server on loopback, which can be made to drop everything without closing. */
public final class Relay implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Relay.class);
    private static final int BUFFER_BYTES = 16 << 10;

    private final ServerSocket listener;
    private final IntSupplier targetPort;
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final Set<Socket> silenced = ConcurrentHashMap.newKeySet();
    private volatile boolean dropping;

    /** Takes the server's port, which is asked for anew for each connection. */
    public Relay(IntSupplier targetPort) throws IOException {
        this.targetPort = targetPort;
        listener = new ServerSocket(0, 200, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}));
        start(this::accept);
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** Silences the open connections for ever, as a firewall that has lost its state does. New ones work. */
    public void forget() {
        silenced.addAll(sockets);
    }

    /** Silences every connection, open or new, until {@link #mend}. */
    public void drop() {
        dropping = true;
        forget();
    }

    /** Lets new connections through again. The silenced ones stay so. */
    public void mend() {
        dropping = false;
    }

    @Override
    public void close() throws IOException {
        listener.close();
        sockets.forEach(this::close);
    }

    private void accept() {
        while (!listener.isClosed()) {
            try {
                Socket client = listener.accept();
                sockets.add(client);
                start(() -> connect(client));
            } catch (IOException e) {
                LOG.debug("The relay cannot accept a connection.", e);
            }
        }
    }

    private void connect(Socket client) {
        try {
            Socket server = new Socket(listener.getInetAddress(), targetPort.getAsInt());
            sockets.add(server);
            client.setTcpNoDelay(true);
            server.setTcpNoDelay(true);
            if (dropping) {
                silenced.addAll(List.of(client, server));
            }
            start(() -> pump(server, client, false));
            pump(client, server, true);
        } catch (IOException e) {
            close(client);
        }
    }

    private void pump(Socket from, Socket to, boolean fromClient) {
        byte[] buffer = new byte[BUFFER_BYTES];
        try {
            InputStream in = from.getInputStream();
            for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
                if (!silenced.contains(from)) {
                    to.getOutputStream().write(buffer, 0, length);
                }
            }
        } catch (IOException e) {
            LOG.debug("A relayed connection has broken.", e);
        }
        // A client never hears of the end of a silenced connection. The server does, as its keepalive would tell it.
        if (fromClient || !silenced.contains(to)) {
            close(to);
        }
        close(from);
    }

    private void close(Socket socket) {
        sockets.remove(socket);
        silenced.remove(socket);
        try {
            socket.close();
        } catch (IOException e) {
            LOG.debug("A relayed connection did not close cleanly.", e);
        }
    }

    private static void start(Runnable work) {
        Thread thread = new Thread(work, "relay");
        thread.setDaemon(true);
        thread.start();
    }
}
