package io.pgsoak.postgres;

import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.FilterInputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.SocketAddress;
import java.net.SocketException;
import org.newsclub.net.unix.AFUNIXSocket;
import org.newsclub.net.unix.AFUNIXSocketFactory;

/**
 * As much of a Unix socket as the JDBC driver uses. One may lead to a proxy, and so be as silent as a network.
 *
 * <p>Without a timeout it is read and written as a file. junixsocket's own streams copy the driver's whole buffer for each
 * message, and the JDK's channels have no timeout and close when their thread is interrupted.
 */
final class UnixSocket extends WatchedSocket {
    private final AFUNIXSocket socket;
    private final InputStream fileInput;
    private final OutputStream fileOutput;
    private volatile int timeoutMillis;
    private volatile boolean closed;

    UnixSocket(String path) throws IOException {
        socket = (AFUNIXSocket) new AFUNIXSocketFactory.FactoryArg(path).createSocket();
        fileInput = new FileInputStream(socket.getFileDescriptor());
        fileOutput = new FileOutputStream(socket.getFileDescriptor());
    }

    @Override
    public void connect(SocketAddress address, int millis) throws IOException {
        socket.connect(address, millis);
    }

    @Override
    InputStream input() throws IOException {
        return new FilterInputStream(socket.getInputStream()) {
            @Override
            public int read(byte[] bytes, int from, int length) throws IOException {
                requireOpen();
                int count = (timeoutMillis == 0 ? fileInput : in).read(bytes, from, length);
                if (count < 0) {
                    requireOpen();
                }
                return count;
            }
        };
    }

    @Override
    OutputStream output() throws IOException {
        return new FilterOutputStream(socket.getOutputStream()) {
            @Override
            public void write(byte[] bytes, int from, int length) throws IOException {
                requireOpen();
                (timeoutMillis == 0 ? fileOutput : out).write(bytes, from, length);
            }
        };
    }

    private void requireOpen() throws SocketException {
        if (closed) {
            throw new SocketException("Socket closed");
        }
    }

    @Override
    public synchronized void setSoTimeout(int millis) throws SocketException {
        socket.setSoTimeout(millis);
        timeoutMillis = millis;
    }

    @Override
    public synchronized int getSoTimeout() {
        return timeoutMillis;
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
        closed = true;
        super.close();
        socket.close();
    }
}
