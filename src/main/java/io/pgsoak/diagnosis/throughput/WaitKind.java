package io.pgsoak.diagnosis.throughput;

import com.google.common.base.Ascii;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The kinds of thing that a session waits for. Each lists its events as {@code TYPE:EVENT}, or {@code TYPE:*} for all of a type
 * that no other kind lists. Case does not count, since version 17 changed that of many names.
 */
@SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
enum WaitKind {
    STANDBY("IPC:SyncRep"),
    ROW_LOCK("Lock:transactionid", "Lock:tuple"),
    /** Writing and flushing it. Inserting into its buffers is no wait for a disk. */
    WAL("IO:WALWrite", "IO:WALSync", "IO:WALInitWrite", "IO:WALInitSync", "IO:WALSyncMethodAssign", "LWLock:WALWrite"),
    READ(
            "IO:DataFileRead",
            "IO:DataFilePrefetch",
            "IO:AioIoCompletion",
            "IO:AioIoUringExecution",
            "IO:AioIoUringSubmit",
            "IPC:BufferIO",
            "LWLock:BufferIO"),
    WRITE(
            "IO:DataFileWrite",
            "IO:DataFileExtend",
            "IO:DataFileFlush",
            "IO:DataFileSync",
            "IO:DataFileImmediateSync",
            "IO:DataFileTruncate",
            "Lock:extend"),
    TEMPORARY_FILE("IO:BufFileRead", "IO:BufFileWrite", "IO:BufFileTruncate"),
    /** For a page of any of the small caches, which {@code pg_stat_slru} tells apart. */
    SLRU_FILE("IO:SLRURead", "IO:SLRUWrite", "IO:SLRUSync", "IO:SLRUFlushSync"),
    SUBTRANSACTIONS("LWLock:SubtransSLRU", "LWLock:SubtransBuffer"),
    MULTIXACT(
            "LWLock:MultiXactOffsetSLRU",
            "LWLock:MultiXactMemberSLRU",
            "LWLock:MultiXactOffsetBuffer",
            "LWLock:MultiXactMemberBuffer",
            "LWLock:MultiXactGen"),
    LOCK_MANAGER("LWLock:LockManager", "LWLock:LockFastPath"),
    /** The first is the samplers' name for {@code Lock:object} on the lock that a commit takes to notify. */
    NOTIFY(
            "Lock:object (NOTIFY)",
            "LWLock:NotifyQueue",
            "LWLock:NotifyQueueTail",
            "LWLock:NotifySLRU",
            "LWLock:NotifyBuffer"),
    NEW_OID("LWLock:OidGen"),
    LOCK("Lock:*"),
    /** For something that its holder needs a processor to release. */
    LWLOCK("LWLock:*", "BufferPin:*", "Timeout:SpinDelay"),
    /** On a processor, queued for one, or waiting for a parallel worker that is. */
    WORK("CPU or unknown", "IPC:*"),
    /** Sleeping or waiting for its client, which keeps nobody from working. */
    IDLE("Client:*", "Activity:*", "Timeout:PgSleep", "Timeout:VacuumDelay", "Timeout:VacuumTruncate"),
    /** Whatever is not listed, such as an extension's wait or one of a later version. */
    OTHER;

    private static final Map<String, WaitKind> BY_EVENT = Stream.of(values())
            .flatMap(kind -> kind.events.stream().map(event -> Map.entry(Ascii.toLowerCase(event), kind)))
            .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));

    private final List<String> events;

    WaitKind(String... events) {
        this.events = List.of(events);
    }

    List<String> events() {
        return events;
    }

    static WaitKind of(String event) {
        String name = Ascii.toLowerCase(event);
        return BY_EVENT.getOrDefault(
                name, BY_EVENT.getOrDefault(name.substring(0, name.indexOf(':') + 1) + "*", OTHER));
    }
}
