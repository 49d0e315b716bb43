package io.pgsoak.model;

import java.util.List;

/** The replication slots that keep most WAL. */
public record ReplicationSlots(List<Slot> slots) implements Fact {
    /**
     * One of them.
     *
     * @param catalogAgeXids how far it keeps the catalogs from being vacuumed and frozen
     */
    public record Slot(String name, boolean active, long catalogAgeXids) {}

    public ReplicationSlots {
        slots = List.copyOf(slots);
    }
}
