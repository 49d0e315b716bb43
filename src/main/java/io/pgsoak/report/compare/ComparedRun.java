package io.pgsoak.report.compare;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterators;
import io.pgsoak.diagnosis.stats.Estimate;
import io.pgsoak.diagnosis.verdict.Verdict;
import io.pgsoak.history.RunHistory;
import io.pgsoak.model.Event;
import io.pgsoak.model.Format;
import io.pgsoak.model.Run;
import io.pgsoak.report.Summarizer;
import io.pgsoak.report.Summary;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that a comparison needs from one run. An export holds it as it is, so a field may be added but never changed.
 *
 * @param estimates by the key of the measure
 * @param manifest the run's own, with its {@code events} added
 */
public record ComparedRun(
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
        @JsonProperty("upsets") Disruptions disruptions,
        Map<String, Estimate> estimates,
        OverlayCurves curve,
        JsonNode manifest) {
    private static final ObjectMapper MAPPER = new ObjectMapper();
    private static final int MAX_TEXT = 2000;
    private static final int MAX_EVENTS = 10_000;
    private static final double MET_SHARE = 0.95;

    /** Of those that have options of their own. */
    private static final int MAX_RELATIONS = 1000;

    /** What kept a run from being one even interval of load. */
    public record Disruptions(
            long outages, long gaps, long rateChanges, long settingChanges, long errors, boolean driverLimited) {}

    public ComparedRun {
        checkArgument(
                Stream.of(id, startedAt, state, verdict, workload, target, serverVersion, disruptions, estimates, curve)
                        .allMatch(Objects::nonNull),
                "a field of the run is null");
        for (String text : new String[] {id, workload, target, serverVersion}) {
            checkArgument(text.length() <= MAX_TEXT, "a name may have at most %s characters", MAX_TEXT);
        }
        checkArgument(!id.isBlank(), "the run has no id");
        checkArgument(
                OverlayCurves.isAmount(seconds) && transactions >= 0,
                "the seconds or transactions are negative or too large");
        checkArgument(manifest.isObject(), "the manifest must be an object");
    }

    public static ComparedRun of(RunHistory history) {
        Summary summary = Summarizer.summarize(history);
        TimeSlices slices = new TimeSlices(history, summary);
        Long errors = summary.errors();
        ObjectNode manifest = manifest(history.run().setup());
        manifest.set("events", MAPPER.valueToTree(RunEvent.of(history, summary.startedAt())));
        return new ComparedRun(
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
                new Disruptions(
                        count(history, Event.Kind.OUTAGE_BEGAN),
                        summary.gaps().size(),
                        count(history, Event.Kind.RATE_CHANGED),
                        count(history, Event.Kind.SETTING_CHANGED),
                        errors == null ? 0 : errors,
                        summary.driver().limited()),
                Estimates.of(summary, slices),
                slices.trace(),
                manifest);
    }

    /** One side's part of a round of slices, which is no stored run. Takes its figures by measure. */
    public static ComparedRun ofSlices(
            Map<ComparedMeasure, Double> figures,
            String serverVersion,
            ObjectNode configuration,
            Map<String, String> settings,
            JsonNode host) {
        ObjectNode manifest = MAPPER.createObjectNode();
        manifest.set("serverHost", host);
        manifest.putObject("pgsoak")
                .put("version", ComparedRun.class.getPackage().getImplementationVersion())
                .set("configuration", configuration);
        manifest.putObject("server").set("settings", MAPPER.valueToTree(settings));
        return new ComparedRun(
                "slices",
                Instant.EPOCH,
                Run.State.FINISHED,
                Verdict.Answer.INCONCLUSIVE,
                "",
                configuration.at("/target/managed/binDir").asText("private server"),
                serverVersion,
                0,
                0,
                null,
                new Disruptions(0, 0, 0, 0, 0, false),
                figures.entrySet().stream()
                        .collect(Collectors.toMap(
                                figure -> figure.getKey().key(), figure -> new Estimate(figure.getValue(), null))),
                new OverlayCurves(List.of(), List.of(), List.of(), List.of(), List.of(), List.of(), List.of()),
                manifest);
    }

    public List<RunEvent> events() {
        return RunEvent.read(manifest.path("events"));
    }

    /** Whether it was held to a rate and kept up with it, so that its throughput says nothing of the server. */
    public boolean metItsRate() {
        Estimate tps = estimates.get(ComparedMeasure.THROUGHPUT.key());
        return hasFixedRate()
                && tps != null
                && tps.value() >= MET_SHARE * setting("workload/rate").doubleValue();
    }

    Optional<String> label() {
        return Optional.ofNullable(setting("label").textValue())
                .map(label -> Ascii.truncate(Format.oneLine(label), MAX_TEXT, "..."))
                .filter(label -> !label.isEmpty());
    }

    /** A key of the configuration, such as {@code workload/rate}. */
    JsonNode setting(String path) {
        return manifest.at("/pgsoak/configuration/" + path);
    }

    /** Dollars an hour. */
    @Nullable
    Double price() {
        JsonNode price = setting("target/pricePerHour");
        return price.isNumber() && CompareOptions.isPrice(price.doubleValue()) ? price.doubleValue() : null;
    }

    public boolean hasFixedRate() {
        return setting("workload/rate").isNumber();
    }

    /** An id is only a time, which a run on another machine may share. */
    boolean isSameRunAs(ComparedRun other) {
        return id.equals(other.id)
                && startedAt.equals(other.startedAt)
                && manifest.at("/pgsoak/seed").asDouble()
                        == other.manifest.at("/pgsoak/seed").asDouble()
                && (transactions == other.transactions
                        || state == Run.State.RUNNING
                        || other.state == Run.State.RUNNING);
    }

    private static long count(RunHistory history, Event.Kind kind) {
        return history.events(Set.of(kind), Instant.EPOCH, RunHistory.FOR_EVER, MAX_EVENTS)
                .size();
    }

    /** A run from before manifests has its configuration all the same. */
    private static ObjectNode manifest(Run.Setup setup) {
        try {
            ObjectNode manifest = (ObjectNode) MAPPER.readTree(setup.manifest());
            manifest.withObjectProperty("pgsoak").putIfAbsent("configuration", MAPPER.readTree(setup.configuration()));
            if (manifest.at("/server/relationOptions") instanceof ObjectNode relations) {
                relations.retain(ImmutableSet.copyOf(Iterators.limit(relations.fieldNames(), MAX_RELATIONS)));
            }
            return manifest;
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
