package io.pgsoak.config;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.Primitives;
import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.model.Format;
import io.pgsoak.model.Labelled;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads one value as its {@link Allowed} annotation says. It leaves numbers and flags in the tree in their proper types,
 * so that {@code --set workload.clients=8} is shown as a number.
 */
final class SettingDeserializer extends JsonDeserializer<Object> {
    private static final String FOREVER = "forever";
    private static final Pattern DECIMAL =
            Pattern.compile("[+-]?([0-9]{1,19}(\\.[0-9]{0,19})?|\\.[0-9]{1,19})([eE][+-]?[0-9]{1,2})?( *%)?");

    private final @Nullable Allowed allowed;
    private final JavaType type;
    private final boolean nullable;

    SettingDeserializer(@Nullable Allowed allowed, JavaType type, boolean nullable) {
        this.allowed = allowed;
        this.type = type;
        this.nullable = nullable;
    }

    @Override
    public @Nullable Object deserialize(JsonParser parser, DeserializationContext context) throws IOException {
        JsonNode given = context.readTree(parser);
        JsonPointer at = parser.getParsingContext().pathAsPointer();
        ConfigGroup group = (ConfigGroup) context.getAttribute(ConfigGroup.class);
        if (type.hasRawClass(ConnectionString.class)) {
            return group.address(at.toString().substring(1).replace('/', '.'), text(given));
        }
        Consumer<JsonNode> show =
                typed -> ((ObjectNode) group.node.at(at.head())).set(at.last().getMatchingProperty(), typed);
        return type.hasRawClass(List.class) ? list(given, show) : value(type.getRawClass(), given, show);
    }

    @Override
    public @Nullable Object getNullValue(DeserializationContext context) {
        if (type.hasRawClass(List.class)) {
            return List.of();
        }
        // Jackson also asks when deserialize has returned null, for forever. Such a key may not be left empty.

        boolean refused = allowed != null
                && allowed.or().equals(FOREVER)
                && context.getParser().hasToken(JsonToken.VALUE_NULL);
        return nullable && !refused ? null : value(type.getRawClass(), NullNode.instance, unused -> {});
    }

    private @Nullable Object value(Class<?> kind, JsonNode given, Consumer<JsonNode> show) {
        if (kind == JsonNode.class) {
            return given;
        } else if (kind == String.class) {
            boolean point = allowed != null && allowed.keepsPoint() && given.isFloatingPointNumber();
            return point ? text(given).replaceFirst("^-?[0-9]+$", "$0.0") : text(given);
        } else if (Primitives.unwrap(kind) == boolean.class) {
            boolean set = List.of("true", "yes", "on").contains(word(given));
            require(set || List.of("false", "no", "off").contains(word(given)), "true or false");
            show.accept(BooleanNode.valueOf(set));
            return set;
        } else if (kind.isEnum()) {
            List<String> labels = Stream.of(kind.getEnumConstants())
                    .map(constant -> ((Labelled) constant).label())
                    .toList();
            require(labels.contains(word(given)), String.join(" or ", labels));
            return kind.getEnumConstants()[labels.indexOf(word(given))];
        }
        Allowed limits = requireNonNull(allowed);
        if (kind == Duration.class) {
            return duration(given, limits);
        } else if (limits.max().endsWith("B")) {
            double min = Sizes.parse(limits.min());
            double max = Sizes.parse(limits.max());
            double bytes = Sizes.parse(word(given));
            boolean unlimited = !limits.or().isEmpty() && word(given).equals(limits.or());
            require(
                    unlimited || (bytes >= min && bytes <= max),
                    "a size with its unit (such as 512kB or 5GB), "
                            + (min > 0 ? "from " + Format.bytes(min) + " to " : "up to ") + Format.bytes(max));
            return unlimited ? Long.MAX_VALUE : Math.round(bytes);
        }
        boolean whole = Primitives.unwrap(kind) != double.class;
        boolean share = limits.max().endsWith("%");
        String text = given.isNull() ? "" : word(given);
        String expected = whole
                ? "a whole number " + range(limits)
                : share
                        ? "a share (such as 0.25 or 25%) " + range(limits)
                        : "a number " + range(limits) + ", with a point for decimals and no separators";
        require(DECIMAL.matcher(text).matches() && (share || !text.endsWith("%")), expected);
        BigDecimal number = decimal(text);
        require(number.compareTo(decimal(limits.min())) >= 0 && number.compareTo(decimal(limits.max())) <= 0, expected);
        if (whole) {
            require(number.scale() == 0, expected);
            show.accept(LongNode.valueOf(number.longValue()));
            return Primitives.unwrap(kind) == int.class ? (Object) number.intValue() : (Object) number.longValue();
        }
        show.accept(DecimalNode.valueOf(decimal(Double.toString(number.doubleValue()))));
        return number.doubleValue();
    }

    private List<?> list(JsonNode given, Consumer<JsonNode> show) {
        Allowed limits = requireNonNull(allowed);
        Class<?> kind = type.getContentType().getRawClass();
        int min = limits.minItems();
        if (!given.isArray() && min < 2) {
            return Collections.singletonList(value(kind, given, show));
        }
        String expected =
                "a list of " + (min == limits.maxItems() ? "" : min == 0 ? "up to " : min + " to ") + limits.maxItems()
                        + (kind == String.class
                                ? " lines of text"
                                : (kind == Long.class ? " whole numbers " : " numbers, each ") + range(limits));
        require(given.isArray() && given.size() >= min && given.size() <= limits.maxItems(), expected);
        require(kind != String.class || given.valueStream().allMatch(JsonNode::isTextual), expected);
        ArrayNode typed = JsonNodeFactory.instance.arrayNode();
        try {
            List<?> values = given.valueStream()
                    .map(item -> value(kind, item, typed::add))
                    .toList();
            show.accept(kind == Long.class ? typed : given);
            return values;
        } catch (InvalidSetting e) {
            throw new InvalidSetting(List.of(), expected);
        }
    }

    private static @Nullable Duration duration(JsonNode given, Allowed limits) {
        String or = limits.or();
        if (!or.isEmpty() && word(given).equals(or)) {
            return or.equals(FOREVER) ? null : Duration.ZERO;
        }
        Duration min = Durations.parse(limits.min()).orElseThrow();
        Duration max = Durations.parse(limits.max()).orElseThrow();
        String otherwise = or.isEmpty() ? "" : ", or " + or;
        Duration value = Durations.parse(text(given))
                .filter(time -> time.compareTo(min) >= 0 && time.compareTo(max) <= 0)
                .orElseThrow(() -> new InvalidSetting(
                        List.of(),
                        "a duration with its unit (such as 90s, 10m or 7d), from " + Format.duration(min) + " to "
                                + Format.duration(max) + otherwise));
        require(!limits.wholeSeconds() || value.toMillisPart() == 0, "a whole number of seconds" + otherwise);
        return value;
    }

    static String text(JsonNode given) {
        require(given.isValueNode() && !given.isNull(), "a single value");
        return given.isNumber() && Double.isFinite(given.doubleValue())
                ? given.decimalValue().stripTrailingZeros().toPlainString()
                : given.asText();
    }

    private static String word(JsonNode given) {
        return text(given).strip().toLowerCase(Locale.ROOT);
    }

    /** With no more decimals than it needs, and no exponent. */
    private static BigDecimal decimal(String text) {
        BigDecimal digits = new BigDecimal(text.replace("%", "").strip());
        return new BigDecimal(digits.movePointLeft(text.endsWith("%") ? 2 : 0)
                .stripTrailingZeros()
                .toPlainString());
    }

    private static void require(boolean holds, String expected) {
        if (!holds) {
            throw new InvalidSetting(List.of(), expected);
        }
    }

    private static String range(Allowed limits) {
        return "from " + decimal(limits.min()).toPlainString() + " to "
                + decimal(limits.max()).toPlainString();
    }
}
