package io.pgsoak.report.compare;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterators;
import io.pgsoak.analysis.Estimate;
import io.pgsoak.detect.verdict.Verdict;
import io.pgsoak.history.Archive;
import io.pgsoak.model.Event;
import io.pgsoak.model.Run;
import io.pgsoak.report.Summarizer;
import io.pgsoak.report.Summary;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that a comparison needs from one run. An export holds it as it is, so a field may be added but never changed.
 *
 * @param estimates by the label of the measure
 */
public record Contender(
        String id,
        Instant startedAt,
        Run.State state,
        Verdict.Answer verdict,
        String workload,
        String target,
        String serverVersion,
        double seconds,
        long transactions,
        @Nullable Long startBytes,
        Upsets upsets,
        Map<String, Estimate> estimates,
        Trace curve,
        JsonNode manifest) {
    private static final ObjectMapper MAPPER = new ObjectMapper();
    private static final int LONGEST_TEXT = 2000;
    private static final int MOST_EVENTS = 10_000;

    /** Of those that have options of their own. */
    private static final int MOST_RELATIONS = 1000;

    /** What kept a run from being one even stretch of load. */
    public record Upsets(
            long outages, long gaps, long rateChanges, long settingChanges, long errors, boolean driverLimited) {}

    public Contender {
        checkArgument(
                Stream.of(id, startedAt, state, verdict, workload, target, serverVersion, upsets, estimates, curve)
                        .allMatch(Objects::nonNull),
                "a field of the run is null");
        for (String text : new String[] {id, workload, target, serverVersion}) {
            checkArgument(text.length() <= LONGEST_TEXT, "a name may have at most %s characters", LONGEST_TEXT);
        }
        checkArgument(!id.isBlank(), "the run has no id");
        checkArgument(
                Trace.isAmount(seconds) && transactions >= 0, "the seconds or transactions are negative or too large");
        checkArgument(manifest.isObject(), "the manifest must be an object");
    }

    public static Contender of(Archive archive) {
        Summary summary = Summarizer.summarize(archive);
        Slices slices = new Slices(archive, summary);
        Long errors = summary.errors();
        return new Contender(
                summary.id(),
                summary.startedAt(),
                summary.state(),
                summary.verdict(),
                summary.workload(),
                summary.target(),
                summary.serverVersion(),
                summary.seconds(),
                summary.transactions(),
                summary.space().startBytes(),
                new Upsets(
                        count(archive, Event.Kind.OUTAGE_BEGAN),
                        summary.gaps().size(),
                        count(archive, Event.Kind.RATE_CHANGED),
                        count(archive, Event.Kind.SETTING_CHANGED),
                        errors == null ? 0 : errors,
                        summary.driver().limited()),
                Estimates.of(summary, slices),
                slices.trace(),
                manifest(archive.run().setup()));
    }

    /** A key of the configuration, such as {@code workload/rate}. */
    JsonNode setting(String path) {
        return manifest.at("/pgsoak/configuration/" + path);
    }

    /** Dollars an hour. */
    @Nullable
    Double price() {
        JsonNode price = setting("target/pricePerHour");
        return price.isNumber() && Options.isPrice(price.doubleValue()) ? price.doubleValue() : null;
    }

    boolean hasFixedRate() {
        return setting("workload/rate").isNumber();
    }

    /** An id is only a time, which a run on another machine may share. */
    boolean isSameRunAs(Contender other) {
        return id.equals(other.id)
                && startedAt.equals(other.startedAt)
                && manifest.at("/pgsoak/seed").asDouble()
                        == other.manifest.at("/pgsoak/seed").asDouble()
                && (transactions == other.transactions
                        || state == Run.State.RUNNING
                        || other.state == Run.State.RUNNING);
    }

    private static long count(Archive archive, Event.Kind kind) {
        return archive.events(Set.of(kind), Instant.EPOCH, Archive.FOR_EVER, MOST_EVENTS)
                .size();
    }

    /** A run from before manifests has its configuration all the same. */
    private static JsonNode manifest(Run.Setup setup) {
        try {
            JsonNode manifest = MAPPER.readTree(setup.manifest());
            manifest.withObjectProperty("pgsoak").putIfAbsent("configuration", MAPPER.readTree(setup.configuration()));
            if (manifest.at("/server/relationOptions") instanceof ObjectNode relations) {
                relations.retain(ImmutableSet.copyOf(Iterators.limit(relations.fieldNames(), MOST_RELATIONS)));
            }
            return manifest;
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
