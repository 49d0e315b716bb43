package io.pgsoak.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Strings;
import io.pgsoak.config.connection.ClientEnvironment;
import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.model.Format;
import io.pgsoak.model.Secrets;
import io.pgsoak.model.SoakException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The effective settings, checked. A workload checks its own keys, and Dropwizard its {@code server} and
 * {@code logging}.
 */
public final class Config {

    /** The group that only an experiment's file has. */
    public static final String EXPERIMENT = "experiment";

    public static final String LABEL = "label";
    public static final int MAX_LABEL = 100;

    /** As given, without the defaults that follow from other keys. */
    private final ObjectNode given;

    private final ObjectNode tree;
    private final ClientEnvironment environment;
    private final ConfigGroup root;
    private final ScheduleConfig schedule;
    private final LoadConfig load;
    private final CapturedRate capturedRate;
    private final AgeConfig ageing;
    private final Groups groups;
    private final NotifyConfig notifications;
    private final ScaleConfig scale;

    /** The keys and groups that are bound each by itself. */
    record Groups(
            String dataDir,
            @Nullable String label,
            TargetConfig target,
            SamplingConfig sampling,
            AlertsConfig alerts,
            PushConfig otlp,
            Limits limits,
            StoreConfig store,
            GuardConfig guard,
            AccessConfig access,
            Server server,
            Logging logging) {
        Groups {
            if (dataDir.isBlank() || dataDir.chars().anyMatch(Character::isISOControl)) {
                throw new InvalidSetting("dataDir", "the path of a directory");
            }
            // It is stored with its secrets masked, which can make it longer, and drivers read it from there.
            if (label != null && !(isLabel(label) && isLabel(Secrets.mask(label)))) {
                throw new InvalidSetting(
                        LABEL, "one line of up to " + MAX_LABEL + " characters, with no control character");
            }
        }

        private static boolean isLabel(String text) {
            return text.matches("[^\\p{Cc}\\p{Cs}\\v]{0," + MAX_LABEL + "}");
        }
    }

    record Server(String type, Connector connector) {
        record Connector(@Allowed(max = "65535") int port) {}

        Server {
            if (!type.equals("simple")) {
                throw new InvalidSetting("type", "simple, since pgsoak serves everything on one port");
            }
        }
    }

    /** Dropwizard would take a level that it does not know for DEBUG. */
    record Logging(String level) {
        private static final List<String> LEVELS = List.of("OFF", "ERROR", "WARN", "INFO", "DEBUG", "TRACE", "ALL");

        Logging {
            if (!LEVELS.contains(level.toUpperCase(Locale.ROOT))) {
                throw new InvalidSetting("level", "one of " + String.join(", ", LEVELS));
            }
        }
    }

    /** Where there is no service file. */
    public Config(ObjectNode merged, Map<String, String> variables) {
        this(merged, ClientEnvironment.of(variables));
    }

    public Config(ObjectNode merged, ClientEnvironment environment) {
        this.given = merged.deepCopy();
        this.tree = merged.deepCopy();
        this.environment = environment;
        root = new ConfigGroup("", tree, environment);
        schedule = new ScheduleConfig(root);

        // Defaults that follow from other keys go into the tree, so that they are shown and stored.
        ConfigGroup workload = workload();
        if (!workload.node.path(ConfigTree.PATHS_FROM).asText().equals("workdir")) {
            throw workload.wrong(ConfigTree.PATHS_FROM, "workdir or, in a file, file");
        }
        capturedRate = CapturedRate.resolve(workload);
        if (schedule.setsRates() && !workload.node.hasNonNull("rate")) {
            workload.node.put("rate", String.format(Locale.ROOT, "%.3f", schedule.openingRate()));
        }
        if (workload.node.hasNonNull("transactions")) {
            workload.node.put("duration", "forever");
        }
        LoadConfig plain = workload.bind(LoadConfig.class);
        load = plain.type().equals("tpcc") ? plain.with(workload.bind(LoadConfig.Terminals.class)) : plain;
        ageing = AgeConfig.of(workload, load);
        if (!workload.node.hasNonNull(ScriptProtocol.KEY)) {
            workload.node.put(ScriptProtocol.KEY, ScriptProtocol.defaultFor(workload, load));
        }
        ConfigGroup alerts = root.group("alerts");
        if (!alerts.node.hasNonNull("window")) {
            alerts.node.put("window", Format.duration(AlertsConfig.defaultWindow(load.duration())));
        }

        Limits.addGroups(root.group("limits").node);
        groups = root.bind(Groups.class);
        tree.put(LABEL, groups.label == null ? null : Strings.emptyToNull(groups.label.strip()));
        notifications = alerts.bind(NotifyConfig.class);
        if (load.onlyWatches() && !limits().onOwnLoad().isEmpty()) {
            throw SoakException.badInput(
                    limits().onOwnLoad().get(0)
                            + " is set, but workload.type none drives no load on which that could be measured.",
                    "Remove one of the two.");
        }
        limits().requireQueries(sampling().queries().keySet());
        scale = ScaleConfig.of(root, load, store());
    }

    public String dataDir() {
        return groups.dataDir;
    }

    public TargetConfig target() {
        return groups.target;
    }

    public LoadConfig load() {
        return load;
    }

    public AgeConfig ageing() {
        return ageing;
    }

    public CapturedRate capturedRate() {
        return capturedRate;
    }

    public ScheduleConfig schedule() {
        return schedule;
    }

    public SamplingConfig sampling() {
        return groups.sampling;
    }

    public AlertsConfig alerts() {
        return groups.alerts;
    }

    public NotifyConfig notifications() {
        return notifications;
    }

    public PushConfig push() {
        return groups.otlp;
    }

    public AccessConfig access() {
        return groups.access;
    }

    public VerdictSettings verdictSettings() {
        return new VerdictSettings(
                alerts().window(),
                load.rate() != null,
                schedule.setsRates(),
                alerts().thresholds().fall(),
                alerts().thresholds().errors(),
                alerts().silences(),
                target().diskCapacity(),
                limits());
    }

    public StoreConfig store() {
        return groups.store;
    }

    public ScaleConfig scale() {
        return scale;
    }

    public GuardConfig guard() {
        return groups.guard;
    }

    public Limits limits() {
        return groups.limits;
    }

    /** The {@code workload} group, for the workload to bind its own keys. */
    public ConfigGroup workload() {
        return root.group("workload");
    }

    /** The {@code experiment} group, for the plan to bind. */
    public ConfigGroup experiment() {
        return root.group(EXPERIMENT);
    }

    /** These settings for one step of an experiment, with other values for some keys. */
    public Config with(Map<String, JsonNode> keys) {
        return new Config(ConfigTree.overlay(given.deepCopy().without(EXPERIMENT), keys), environment);
    }

    /** These settings with one more line in the schedule. */
    public Config withScheduleLine(ObjectNode line) {
        ObjectNode changed = given.deepCopy();
        changed.withArray("/" + ScheduleConfig.KEY, JsonNode.OverwriteMode.NULLS, true)
                .add(line);
        return new Config(changed, environment);
    }

    /** The groups that Dropwizard reads. They may hold secrets. */
    public ObjectNode dropwizard() {
        return tree.deepCopy().retain("server", "logging");
    }

    /** Every setting, with secrets hidden. */
    public ObjectNode masked() {
        ObjectNode masked = (ObjectNode) Secrets.mask(tree);
        // They are figures, whatever a query is called, and the verdict is worked out from the stored ones.
        masked.set("limits", Limits.shown(tree.withObjectProperty("limits")));
        NotifyConfig.mask(masked.withObjectProperty("alerts"));
        PushConfig.mask(masked.withObjectProperty("otlp"));
        masked.findValues(ScheduleConfig.KEY).forEach(ScheduleConfig::mask);
        ConnectionString url = target().url();
        if (url != null) {
            masked.withObjectProperty("target").put("url", url.toString());
        }
        scale.mask(masked.withObjectProperty("target"));
        Optional.ofNullable(store().url())
                .ifPresent(history -> masked.withObjectProperty("store").put("url", history.toString()));
        return masked;
    }

    /** These settings for a run of another length, with the defaults that follow from that. */
    public Config lasting(Duration duration) {
        return withLoad(given.objectNode().put("duration", duration.toSeconds() + "s"));
    }

    /** These settings with other values for some keys of {@code workload} and for the label, which are taken as they are. */
    public Config withLoad(ObjectNode keys) {
        ObjectNode changed = given.deepCopy();
        ObjectNode workload = changed.withObjectProperty("workload").setAll(keys);
        if (keys.has(LABEL)) {
            changed.set(LABEL, workload.remove(LABEL));
        }
        if (keys.has("duration")) {
            workload.putNull("transactions");
        }
        return new Config(changed, environment);
    }

    /** Whether a run with the stored settings went to the same tables on the same server. */
    public boolean hasTargetOf(JsonNode stored) {
        ConnectionString url = target().url();
        JsonNode storedUrl = stored.at("/target/url");
        boolean sameServer = url == null
                ? storedUrl.isNull()
                : storedUrl.isTextual()
                        && ConnectionString.parse(storedUrl.asText(), Map.of())
                                .place()
                                .equals(url.place());
        return sameServer && stored.at("/target/schema").asText().equals(target().schema());
    }

    /** Whether these settings ask for the very run that the stored ones did. */
    public boolean asksFor(JsonNode stored) {
        ObjectNode workload = masked().withObjectProperty("workload");
        // Release 0.1.0 stored its default for every script.
        if (!given.path("workload").hasNonNull(ScriptProtocol.KEY)
                && stored.path("workload").path(ScriptProtocol.KEY).asText().equals(ScriptProtocol.PREPARED)) {
            workload.put(ScriptProtocol.KEY, ScriptProtocol.PREPARED);
        }
        return hasTargetOf(stored)
                && agrees(workload, stored.path("workload"))
                && lines(masked()).equals(lines(stored))
                && (ageing.age() == null || stored.path("workload").has("age"))
                && managed(masked()).equals(managed(stored));
    }

    /** The keys of the private server, as text. One that came with a later release counts only where it is set. */
    private static String managed(JsonNode settings) {
        JsonNode managed = settings.at("/target/managed").deepCopy();
        if (managed instanceof ObjectNode keys && keys.path("memory").isNull()) {
            keys.remove("memory");
        }
        return managed.toString();
    }

    private static List<String> lines(JsonNode settings) {
        return settings.path(ScheduleConfig.KEY)
                .valueStream()
                .map(JsonNode::toString)
                .sorted()
                .toList();
    }

    /** A key that the stored settings lack came with a later release, and makes no difference. */
    private static boolean agrees(JsonNode present, JsonNode stored) {
        return stored.isObject()
                ? stored.properties().stream().allMatch(field -> agrees(present.path(field.getKey()), field.getValue()))
                : stored.isArray() ? present.equals(stored) : present.asText().equals(stored.asText());
    }

    /**
     * These settings, with the load, the window and the limits of an earlier run. Thresholds, silences and where alerts
     * go stay as they are now, so that a restart can change them.
     */
    public Config resuming(JsonNode stored) {
        ObjectNode resumed = tree.deepCopy();
        // A run from before there were these keys had no such end, and no age.
        resumed.withObjectProperty("workload").putNull("transactions").putNull("age");
        resumed.withObjectProperty("limits").properties().forEach(limit -> limit.setValue(NullNode.instance));
        for (String group : List.of("workload", "limits")) {
            stored.path(group)
                    .properties()
                    .forEach(field -> resumed.withObjectProperty(group).set(field.getKey(), field.getValue()));
        }
        // Its limits need their queries, also when it is resumed without the file that had them.
        ObjectNode queries = resumed.withObject("/sampling/queries");
        Stream.of("/limits/minQuery", "/limits/maxQuery")
                .flatMap(group -> stored.at(group).propertyStream())
                .map(Map.Entry::getKey)
                .filter(name -> !queries.hasNonNull(name))
                // One in which something was masked would measure something else.
                .filter(name ->
                        !stored.at("/sampling/queries").path(name).asText().contains(Secrets.MASK))
                .forEach(
                        name -> queries.set(name, stored.at("/sampling/queries").get(name)));
        // Its leases are for these shares. A run that was moved to a file goes on without drivers.
        if (store().url() != null) {
            resumed.put(ScaleConfig.DRIVERS, stored.path(ScaleConfig.DRIVERS).asInt());
        }
        resumed.withObjectProperty("alerts").set("window", stored.at("/alerts/window"));
        resumed.set(
                ScheduleConfig.KEY,
                ScheduleConfig.resumed(stored.path(ScheduleConfig.KEY), tree.path(ScheduleConfig.KEY)));
        return new Config(resumed, environment);
    }
}
