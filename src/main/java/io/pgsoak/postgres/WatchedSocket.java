package io.pgsoak.postgres;

import java.io.FilterInputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.util.concurrent.atomic.AtomicLong;

/** A socket that tells another thread whether a read or a write is blocked on it. */
class WatchedSocket extends Socket {
    /** Rises as each read or write begins and ends, so it is odd during one. */
    private final AtomicLong calls = new AtomicLong();

    private volatile boolean cut;
    private volatile long timedOutCall = -1;

    @Override
    public final InputStream getInputStream() throws IOException {
        return new FilterInputStream(input()) {
            @Override
            public int read(byte[] bytes, int from, int length) throws IOException {
                calls.incrementAndGet();
                try {
                    return in.read(bytes, from, length);
                } catch (IOException e) {
                    throw explain(e);
                } finally {
                    calls.incrementAndGet();
                }
            }

            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
            }
        };
    }

    @Override
    public final OutputStream getOutputStream() throws IOException {
        return new FilterOutputStream(output()) {
            @Override
            public void write(byte[] bytes, int from, int length) throws IOException {
                calls.incrementAndGet();
                try {
                    out.write(bytes, from, length);
                } catch (IOException e) {
                    throw explain(e);
                } finally {
                    calls.incrementAndGet();
                }
            }
        };
    }

    InputStream input() throws IOException {
        return super.getInputStream();
    }

    OutputStream output() throws IOException {
        return super.getOutputStream();
    }

    /** A number that is the same for as long as one read or write lasts; 0 between them. */
    final long call() {
        long count = calls.get();
        return count % 2 == 1 ? count : 0;
    }

    /** Whether data has come. A thread that is short of CPU may be long in reading it. */
    final boolean hasInput() throws IOException {
        return input().available() > 0;
    }

    final void cut() throws IOException {
        cut = true;
        close();
    }

    /** Of one that is closed: whether that was for want of an answer, so that the other end may not know. */
    final boolean wasGivenUp() {
        // The driver may yet write its goodbye.
        return cut || (timedOutCall >= 0 && calls.get() - timedOutCall <= 3);
    }

    private IOException explain(IOException error) {
        if (error instanceof SocketTimeoutException) {
            timedOutCall = calls.get();
        }
        return cut ? new SocketException("no answer came") : error;
    }
}
