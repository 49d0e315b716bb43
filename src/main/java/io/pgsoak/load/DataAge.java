package io.pgsoak.load;

import io.pgsoak.load.age.AgeLabel;
import io.pgsoak.load.age.AgePlan;
import io.pgsoak.load.age.Ager;
import io.pgsoak.load.workload.DatasetMetadata;
import io.pgsoak.model.Aged;
import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import io.pgsoak.postgres.Failures;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.DoubleConsumer;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.JdbiException;

/** The age of a dataset that is loaded. It is aged once, and its label says so, or that its ageing was cut short. */
public final class DataAge {
    private final Dataset dataset;
    private final SchemaLocks locks;
    private final Ownership ownership;

    DataAge(Dataset dataset, SchemaLocks locks, Ownership ownership) {
        this.dataset = dataset;
        this.locks = locks;
        this.ownership = ownership;
    }

    /** Whether complete data is half-aged, and is to be loaded again. Where that would lose what runs have added, it throws. */
    boolean isCutShort(Handle handle) {
        Optional<AgeLabel> label = AgeLabel.read(handle, locks.schema()).filter(found -> found.aged() == null);
        if (label.isPresent() && !label.get().disposable()) {
            throw SoakException.unable(
                    "The ageing of the data in " + locks.where() + " was cut short, so it is of no known age.",
                    "Remove it with " + SchemaObjects.DROP + "; the next run loads it again.");
        }
        return label.isPresent();
    }

    /** Empty if it has not been aged. */
    public Optional<Aged> read() {
        return dataset.database()
                .ask("set-up", "Cannot read " + locks.where(), handle -> AgeLabel.read(handle, locks.schema()))
                .map(AgeLabel::aged);
    }

    public void note(Aged aged) {
        dataset.database().ask("set-up", "Cannot write to " + locks.where(), handle -> {
            new AgeLabel(aged, false).write(handle, locks.schema());
            return aged;
        });
    }

    /** Refuses data that was aged by another time. */
    public void require(AgePlan plan, Aged found) {
        if (found.seconds() != plan.age().toSeconds()) {
            throw SoakException.badInput(
                    "The data in " + locks.where() + " was aged by " + Format.seconds((double) found.seconds())
                            + ", not by " + Format.duration(plan.age()) + ".",
                    "Ask for the age that is there, or remove the data with " + SchemaObjects.DROP + ".");
        }
    }

    /**
     * Ages data that has not been aged.
     *
     * @param requireRoom throws if the disk cannot take so many more bytes
     */
    public Aged age(
            AgePlan plan, Dataset.Ready data, double napSeconds, DoubleConsumer requireRoom, Dataset.Progress progress)
            throws InterruptedException {
        if (dataset.schema().distribution().inCluster()) {
            throw SoakException.badInput("Data on a Citus cluster cannot be aged.", "Leave out workload.age.");
        }
        try (Handle guard = locks.forChange();
                SetUpSessions sessions = new SetUpSessions(dataset.database(), OptionalInt.of(1))) {
            locks.requireUnused(guard);
            Optional<Aged> meanwhile = AgeLabel.read(guard, locks.schema()).map(AgeLabel::aged);
            if (meanwhile.isPresent()) {
                return meanwhile.get();
            }
            Set<Long> ours = ownership.list(guard).stream()
                    .filter(item ->
                            item.ours() && item.isTable() && !item.name().equals(DatasetMetadata.TABLE))
                    .map(Ownership.Item::oid)
                    .collect(Collectors.toSet());
            Ager.Place place = new Ager.Place(
                    dataset.database(),
                    dataset.isConfined() ? locks.schema() : "",
                    ours,
                    napSeconds,
                    requireRoom,
                    progress::show);
            boolean disposable = dataset.schema().reset() != null
                    || (data.loadedNow() && !dataset.schema().isEmpty());
            new AgeLabel(null, disposable).write(guard, locks.schema());
            AtomicBoolean begun = new AtomicBoolean();
            Aged aged = sessions.one(handle -> {
                if (begun.getAndSet(true)) {
                    throw SoakException.notNow(
                            "The connection that aged the data in " + locks.where() + " was lost.",
                            "Run the command again.");
                }
                try {
                    return new Ager(plan, place, handle, data.seed()).age();
                } catch (InterruptedException e) {
                    throw new IllegalStateException(e);
                }
            });
            note(aged);
            locks.release(guard);
            return aged;
        } catch (JdbiException e) {
            throw Failures.explain("Cannot age the data in " + locks.where(), e);
        }
    }
}
