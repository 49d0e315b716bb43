package io.pgsoak.testing;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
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
