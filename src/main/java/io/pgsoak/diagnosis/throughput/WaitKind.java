package io.pgsoak.diagnosis.throughput;

import java.util.Arrays;
import java.util.regex.Pattern;

/** The kinds of thing that a session waits for. */
enum WaitKind {
    STANDBY("IPC:SyncRep"),
    ROW_LOCK("Lock:(transactionid|tuple)"),
    WAL("(IO|LWLock):(?i:wal).*"),
    READ("IO:(DataFileRead|DataFilePrefetch|Aio.*)|(IPC|LWLock):(?i:bufferio)"),
    WRITE("IO:.*|Lock:extend"),
    LOCK("Lock:.*"),
    /** On a processor, queued for one, or spinning for something that its holder needs one to release. */
    WORK("CPU or unknown|LWLock:.*|BufferPin:.*|IPC:.*"),
    /** Sleeping or waiting for its client, which keeps nobody from working. */
    IDLE(".*");

    private final Pattern events;

    WaitKind(String events) {
        this.events = Pattern.compile(events);
    }

    static WaitKind of(String event) {
        return Arrays.stream(values())
                .filter(wait -> wait.events.matcher(event).matches())
                .findFirst()
                .orElse(IDLE);
    }
}
