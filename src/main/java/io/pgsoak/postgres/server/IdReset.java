package io.pgsoak.postgres.server;

import io.pgsoak.model.SoakException;
import io.pgsoak.os.OsUser;
import io.pgsoak.os.Program;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Moves a stopped cluster's next transaction and multixact ids on, with {@code pg_resetwal}. */
record IdReset(ClusterFiles cluster, Installation installation, OsUser account) {
    private static final int SEGMENT_BYTES = 32 * 8192;
    private static final long XIDS_A_SEGMENT = SEGMENT_BYTES * 4L;
    private static final int MULTIXACTS_A_SEGMENT = SEGMENT_BYTES / Integer.BYTES;
    private static final long ID_MASK = 0xFFFF_FFFFL;
    private static final long FIRST_XID = 3;

    /** The program refuses a cluster that was not shut down cleanly. */
    void skip(long transactionIds, long multixactIds) throws IOException, InterruptedException {
        String control = resetwal(List.of("--dry-run"));
        List<String> options = new ArrayList<>();
        if (transactionIds > 0) {
            long next =
                    (value(control, "NextXID: +") << Integer.SIZE) + value(control, "NextXID: +\\d+:") + transactionIds;
            long xid = Math.max(FIRST_XID, next & ID_MASK);
            // The server reads the page of the next id as it starts.
            write("pg_xact", xid / XIDS_A_SEGMENT, segment("pg_xact", xid / XIDS_A_SEGMENT));
            options.addAll(List.of("--epoch=" + (next >>> Integer.SIZE), "--next-transaction-id=" + xid));
        }
        if (multixactIds > 0) {
            long first = value(control, "NextMultiXactId: +");
            long next = first + multixactIds;
            int offset = (int) value(control, "NextMultiOffset: +");
            // A multixact's members end where the next one's begin. An offset of zero would have a reader wait for
            // ever, and
            // vacuum remove the wrong members, so in each segment that exists, the skipped ids have no members.
            for (long number : new long[] {first / MULTIXACTS_A_SEGMENT, next / MULTIXACTS_A_SEGMENT}) {
                long wrapped = number % ((ID_MASK + 1) / MULTIXACTS_A_SEGMENT);
                ByteBuffer offsets = segment("pg_multixact/offsets", wrapped);
                for (int place = 0; place < MULTIXACTS_A_SEGMENT; place++) {
                    long id = number * MULTIXACTS_A_SEGMENT + place;
                    if (id >= first && id <= next) {
                        offsets.putInt(place * Integer.BYTES, offset);
                    }
                }
                write("pg_multixact/offsets", wrapped, offsets);
            }
            options.add("--multixact-ids=" + Math.max(1, next & ID_MASK) + "," + value(control, "oldestMultiXid: +"));
        }
        resetwal(options);
    }

    /** What a segment holds, and zeros for the rest. */
    private ByteBuffer segment(String directory, long number) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(SEGMENT_BYTES).order(ByteOrder.nativeOrder());
        Path file = file(directory, number);
        return Files.exists(file) ? bytes.put(0, Files.readAllBytes(file)) : bytes;
    }

    /** In place, so that a crash meanwhile loses nothing that was there. */
    private void write(String directory, long number, ByteBuffer bytes) throws IOException {
        Path file = file(directory, number);
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
            account.own(file);
            while (bytes.hasRemaining()) {
                channel.write(bytes);
            }
            channel.force(true);
        }
    }

    private Path file(String directory, long number) {
        return cluster.data().resolve(directory).resolve(String.format(Locale.ROOT, "%04X", number));
    }

    private String resetwal(List<String> options) throws InterruptedException {
        List<String> command = new ArrayList<>(List.of(installation.program("pg_resetwal")));
        command.addAll(options);
        command.add("--pgdata=" + cluster.data());
        Program.Result result = account.run(PgCtl.START, command.toArray(String[]::new));
        if (!result.succeeded()) {
            throw failure(result.output());
        }
        return result.output();
    }

    private static long value(String control, String label) {
        Matcher found = Pattern.compile("checkpoint's " + label + "(\\d+)").matcher(control);
        if (!found.find()) {
            throw failure(control);
        }
        return Long.parseLong(found.group(1));
    }

    private static SoakException failure(String output) {
        return SoakException.unable(
                "pg_resetwal cannot move the private server's ids on: " + Program.summaryText(output) + ".",
                "The data is aged, and is kept. Run the command again.");
    }
}
