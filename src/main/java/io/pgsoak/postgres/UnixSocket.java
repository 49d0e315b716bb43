package io.pgsoak.postgres;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketException;
import org.newsclub.net.unix.AFUNIXSocketFactory;

/** As much of a Unix socket as the JDBC driver uses. One may lead to a proxy, and so be as silent as a network. */
final class UnixSocket extends WatchedSocket {
    private final Socket socket;

    UnixSocket(String path) throws IOException {
        socket = new AFUNIXSocketFactory.FactoryArg(path).createSocket();
    }

    @Override
    public void connect(SocketAddress address, int millis) throws IOException {
        socket.connect(address, millis);
    }

    @Override
    InputStream input() throws IOException {
        return socket.getInputStream();
    }

    @Override
    OutputStream output() throws IOException {
        return socket.getOutputStream();
    }

    @Override
    public synchronized void setSoTimeout(int millis) throws SocketException {
        socket.setSoTimeout(millis);
    }

    @Override
    public synchronized int getSoTimeout() throws SocketException {
        return socket.getSoTimeout();
    }

    @Override
    public synchronized int getSendBufferSize() throws SocketException {
        return socket.getSendBufferSize();
    }

    @Override
    public void setTcpNoDelay(boolean on) {}

    @Override
    public void setKeepAlive(boolean on) {}

    @Override
    public boolean isConnected() {
        return socket.isConnected();
    }

    @Override
    public boolean isClosed() {
        return socket.isClosed();
    }

    @Override
    public synchronized void close() throws IOException {
        super.close();
        socket.close();
    }
}
