package io.pgsoak.model.fact;

import java.util.List;

/** The replication slots that keep most WAL. */
public record Slots(List<Slot> slots) implements Fact {
    /**
     * One of them.
     *
     * @param catalogAgeXids how far it keeps the catalogs from being vacuumed and frozen
     */
    public record Slot(String name, boolean active, long catalogAgeXids) {}

    public Slots {
        slots = List.copyOf(slots);
    }
}
