package io.pgsoak.store;

import com.google.common.collect.Sets;
import com.google.common.primitives.Longs;
import io.pgsoak.diagnosis.EngineOutput;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jdbi.v3.core.Handle;

/**
 * Keeps a write from being made twice when its commit was never answered. Each write leaves a receipt, which the next looks
 * for.
 */
final class Receipts {
    private static final String NAME = "receipt";

    private final Set<EngineOutput> stored = Sets.newIdentityHashSet();
    private List<EngineOutput> inDoubt = List.of();
    private byte[] receipt = {};

    /** Those of the outputs that no earlier attempt has stored. To be called in the transaction that stores them. */
    List<EngineOutput> unstored(Handle handle, String runId, List<EngineOutput> outputs) {
        if (!inDoubt.isEmpty()
                && StateRows.find(handle, runId, NAME)
                        .filter(found -> Arrays.equals(found, receipt))
                        .isPresent()) {
            stored.addAll(inDoubt);
        }
        inDoubt = outputs.stream().filter(output -> !stored.contains(output)).toList();
        receipt = Longs.toByteArray(ThreadLocalRandom.current().nextLong());
        StateRows.put(handle, runId, NAME, receipt);
        return inDoubt;
    }

    void committed() {
        stored.clear();
        inDoubt = List.of();
    }
}
