package io.pgsoak.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A stretch of network in front of a server on loopback, which can be made to drop everything without closing. */
public final class Relay implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Relay.class);
    private static final int BUFFER_BYTES = 16 << 10;

    private final ServerSocket listener;
    private final int targetPort;
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final Set<Socket> silenced = ConcurrentHashMap.newKeySet();

    private volatile String trigger;
    private volatile boolean refusing;
    private volatile boolean keepsServerSide;
    private volatile long silentUntilNanoTime = System.nanoTime();

    public Relay(int targetPort) throws IOException {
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

    /**
     * Drops everything for five seconds from when a client sends a text. Neither end ever hears again of a connection that is
     * open in that time.
     */
    public void blackHoleAt(String text) {
        keepsServerSide = true;
        trigger = text;
    }

    public boolean hasTriggered() {
        return trigger == null;
    }

    /** Closes every connection, old and new, until it is told otherwise. */
    public void refuse(boolean all) {
        refusing = all;
        if (all) {
            sockets.forEach(this::close);
        }
    }

    /** The URL of a database, by way of this. */
    public String url(TestDatabase database) {
        return database.url().replace(":" + database.port() + "/", ":" + port() + "/");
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
        if (refusing) {
            close(client);
            return;
        }
        if (System.nanoTime() - silentUntilNanoTime < 0) {
            silenced.add(client);
        }
        try {
            Socket server = new Socket(listener.getInetAddress(), targetPort);
            sockets.add(server);
            client.setTcpNoDelay(true);
            server.setTcpNoDelay(true);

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
                String text = trigger;
                if (fromClient && text != null && new String(buffer, 0, length, ISO_8859_1).contains(text)) {
                    trigger = null;
                    silentUntilNanoTime =
                            System.nanoTime() + Duration.ofSeconds(5).toNanos();
                    forget();
                }
                if (!silenced.contains(from)) {
                    to.getOutputStream().write(buffer, 0, length);
                }
            }
        } catch (IOException e) {
            LOG.debug("A relayed connection has broken.", e);
        }
        // A client never hears of the end of a silenced connection. The server does, as its keepalive would tell it.
        if ((fromClient && !keepsServerSide) || !silenced.contains(to)) {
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
