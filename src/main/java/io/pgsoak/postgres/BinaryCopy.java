package io.pgsoak.postgres;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/** Writes rows to {@code COPY FROM STDIN} in the binary format, which spares the server all parsing. */
public final class BinaryCopy {
    private static final byte[] SIGNATURE = {'P', 'G', 'C', 'O', 'P', 'Y', '\n', (byte) 0xFF, '\r', '\n', 0};
    private static final long POSTGRES_EPOCH_SECOND = 946_684_800;
    private static final int MAX_ROW_BYTES = 8192;
    private static final int NUMERIC_BASE = 10_000;
    private static final int[] TEN_TO_THE = {1, 10, 100, 1000, NUMERIC_BASE};

    private final CopyIn copy;
    private final short columns;
    private final ByteBuffer buffer = ByteBuffer.allocate(16 * MAX_ROW_BYTES);

    /** Begins a copy into all columns of a table, whose name must already be quoted. */
    public BinaryCopy(Connection connection, String table, int columns) throws SQLException {
        this.copy = connection
                .unwrap(PGConnection.class)
                .getCopyAPI()
                .copyIn("COPY " + table + " FROM STDIN (FORMAT binary)");
        this.columns = (short) columns;
        buffer.put(SIGNATURE).putInt(0).putInt(0);
    }

    /** Begins a row, of at most 8 kB. */
    public BinaryCopy row() throws SQLException {
        if (buffer.remaining() < MAX_ROW_BYTES) {
            flush();
        }
        buffer.putShort(columns);
        return this;
    }

    public BinaryCopy int4(int value) {
        buffer.putInt(Integer.BYTES).putInt(value);
        return this;
    }

    public BinaryCopy int8(long value) {
        buffer.putInt(Long.BYTES).putLong(value);
        return this;
    }

    public BinaryCopy timestamp(Instant time) {
        return int8((time.getEpochSecond() - POSTGRES_EPOCH_SECOND) * 1_000_000 + time.getNano() / 1000);
    }

    /** A {@code numeric} of {@code unscaled} / 10^{@code scale}, below 10^8 and with at most four decimals. */
    public BinaryCopy decimal(long unscaled, int scale) {
        long magnitude = Math.abs(unscaled) * TEN_TO_THE[4 - scale];
        checkArgument(magnitude < 1_000_000_000_000L, "too large");
        // Three digits in base 10,000, the first of weight 1. The server strips the zeros.
        buffer.putInt(14)
                .putShort((short) 3)
                .putShort((short) 1)
                .putShort((short) (unscaled < 0 ? 0x4000 : 0))
                .putShort((short) scale);
        buffer.putShort((short) (magnitude / NUMERIC_BASE / NUMERIC_BASE))
                .putShort((short) (magnitude / NUMERIC_BASE % NUMERIC_BASE))
                .putShort((short) (magnitude % NUMERIC_BASE));
        return this;
    }

    public BinaryCopy text(byte[] utf8) {
        buffer.putInt(utf8.length).put(utf8);
        return this;
    }

    public BinaryCopy text(String text) {
        return text(text.getBytes(UTF_8));
    }

    public BinaryCopy none() {
        buffer.putInt(-1);
        return this;
    }

    public void finish() throws SQLException {
        flush();
        buffer.putShort((short) -1);
        flush();
        copy.endCopy();
    }

    private void flush() throws SQLException {
        copy.writeToCopy(buffer.array(), 0, buffer.position());
        buffer.clear();
    }
}
