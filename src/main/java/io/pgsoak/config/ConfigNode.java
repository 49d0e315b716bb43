package io.pgsoak.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pgsoak.config.connection.ClientEnvironment;
import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.model.Format;
import io.pgsoak.model.Labelled;
import io.pgsoak.model.Secrets;
import io.pgsoak.model.SoakException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One mapping of the merged configuration. Each accessor checks a value, names the key if it is wrong, and leaves it in
 * the tree in its proper type, so that {@code --set workload.clients=8} is shown as a number.
 */
public final class ConfigNode {
    private static final Pattern DECIMAL =
            Pattern.compile("[+-]?([0-9]{1,19}(\\.[0-9]{0,19})?|\\.[0-9]{1,19})([eE][+-]?[0-9]{1,2})?");

    private static final Pattern SIZE = Pattern.compile("0|([0-9]{1,15}(?:\\.[0-9]{1,9})?) *([kmgt]?)i?b");

    private final String prefix;
    private final ObjectNode node;

    public ConfigNode(String prefix, ObjectNode node) {
        this.prefix = prefix;
        this.node = node;
    }

    public ConfigNode section(String key) {
        if (!(node.get(key) instanceof ObjectNode child)) {
            throw wrong(key, "a group of keys");
        }
        return new ConfigNode(prefix + key + ".", child);
    }

    public List<String> keys() {
        return node.properties().stream().map(Map.Entry::getKey).toList();
    }

    public boolean has(String key) {
        return node.hasNonNull(key);
    }

    public String text(String key) {
        JsonNode value = node.path(key);
        if (!value.isValueNode() || value.isNull()) {
            throw wrong(key, "a single value");
        }
        return value.isNumber() && Double.isFinite(value.doubleValue())
                ? value.decimalValue().stripTrailingZeros().toPlainString()
                : value.asText();
    }

    /** Like {@link #text}, for a reader to whom {@code 2.0} is another kind of number than {@code 2}. */
    public String literal(String key) {
        String text = text(key);
        return node.path(key).isFloatingPointNumber() && text.matches("-?[0-9]+") ? text + ".0" : text;
    }

    public @Nullable String optionalText(String key) {
        return has(key) ? text(key) : null;
    }

    public long whole(String key, long least, long most) {
        BigDecimal value = decimal(key);
        if (value == null
                || value.stripTrailingZeros().scale() > 0
                || value.compareTo(BigDecimal.valueOf(least)) < 0
                || value.compareTo(BigDecimal.valueOf(most)) > 0) {
            throw wrong(key, "a whole number from " + least + " to " + most);
        }
        node.put(key, value.longValueExact());
        return value.longValueExact();
    }

    public double number(String key, double least, double most) {
        BigDecimal value = decimal(key);
        if (value == null || value.doubleValue() < least || value.doubleValue() > most) {
            throw wrong(
                    key,
                    "a number from " + plain(least) + " to " + plain(most)
                            + ", with a point for decimals and no separators");
        }
        node.put(key, new BigDecimal(plain(value.doubleValue())));
        return value.doubleValue();
    }

    public boolean flag(String key) {
        String word = text(key).strip().toLowerCase(Locale.ROOT);
        boolean set = List.of("true", "yes", "on").contains(word);
        if (!set && !List.of("false", "no", "off").contains(word)) {
            throw wrong(key, "true or false");
        }
        node.put(key, set);
        return set;
    }

    /** A share, written as {@code 0.25} or as {@code 25%}. */
    public double ratio(String key, double least, double most) {
        String text = has(key) ? text(key).strip() : "";
        String digits = text.replaceFirst(" *%$", "");
        double value = DECIMAL.matcher(digits).matches()
                ? new BigDecimal(digits)
                        .movePointLeft(digits.equals(text) ? 0 : 2)
                        .doubleValue()
                : -1;
        if (value < least || value > most) {
            throw wrong(key, "a share (such as 0.25 or 25%) from " + plain(least) + " to " + plain(most));
        }
        node.put(key, new BigDecimal(plain(value)));
        return value;
    }

    /** A list of values. A single value is a list of one. */
    public List<String> texts(String key, int most) {
        if (!(node.get(key) instanceof ArrayNode list)) {
            return has(key) ? List.of(text(key)) : List.of();
        }
        if (list.size() > most || !list.valueStream().allMatch(JsonNode::isTextual)) {
            throw wrong(key, "a list of up to " + most + " lines of text");
        }
        return list.valueStream().map(JsonNode::asText).toList();
    }

    /** A list of whole numbers. A single one is a list of one. */
    public List<Long> wholes(String key, int maxItems, long least, long most) {
        if (!(node.get(key) instanceof ArrayNode list)) {
            return has(key) ? List.of(whole(key, least, most)) : List.of();
        }
        List<Long> numbers = list.valueStream()
                .map(item -> item.asText().strip())
                .filter(item -> item.matches("[0-9]{1,18}"))
                .map(Long::valueOf)
                .filter(number -> number >= least && number <= most)
                .toList();
        if (numbers.size() < list.size() || list.size() > maxItems) {
            throw wrongNumbers(key, "a list of up to " + maxItems + " whole numbers from " + least + " to " + most);
        }
        numbers.forEach(node.putArray(key)::add);
        return numbers;
    }

    /** A list of numbers. */
    List<Double> numbers(String key, int fewest, int maxItems, double least, double most) {
        JsonNode list = node.path(key);
        List<Double> numbers = list.valueStream()
                .map(item -> item.asText().strip())
                .filter(item -> DECIMAL.matcher(item).matches())
                .map(Double::valueOf)
                .filter(number -> number >= least && number <= most)
                .toList();
        if (!list.isArray() || numbers.size() < Math.max(fewest, list.size()) || list.size() > maxItems) {
            throw wrongNumbers(
                    key,
                    "a list of " + fewest + (maxItems > fewest ? " to " + maxItems : "") + " numbers, each from "
                            + plain(least) + " to " + plain(most));
        }
        return numbers;
    }

    /** A list of groups, which are numbered from 1 in messages. */
    List<ConfigNode> sections(String key, int most) {
        JsonNode list = node.path(key);
        if (has(key)
                && (!list.isArray() || list.size() > most || !list.valueStream().allMatch(JsonNode::isObject))) {
            throw wrong(key, "a list of up to " + Format.number(most) + " groups of keys");
        }
        return IntStream.range(0, list.size())
                .mapToObj(
                        index -> new ConfigNode(prefix + key + "[" + (index + 1) + "].", (ObjectNode) list.get(index)))
                .toList();
    }

    /** Every value and list below it, unchecked, by its key with the dots in it. */
    public Map<String, JsonNode> leaves() {
        Map<String, JsonNode> leaves = new LinkedHashMap<>();
        for (String key : keys()) {
            if (node.get(key).isObject()) {
                section(key).leaves().forEach((below, value) -> leaves.put(key + "." + below, value));
            } else {
                leaves.put(key, node.get(key));
            }
        }
        return leaves;
    }

    /** Whether it is other than empty or false. */
    public boolean isUsed(String key) {
        JsonNode value = node.path(key);
        return value.isContainerNode()
                ? !value.isEmpty()
                : has(key) && !value.asText().equals("false");
    }

    public Duration duration(String key, Duration least, Duration most) {
        return Durations.parse(text(key))
                .filter(value -> value.compareTo(least) >= 0 && value.compareTo(most) <= 0)
                .orElseThrow(() -> wrong(
                        key,
                        "a duration with its unit (such as 90s, 10m or 7d), from " + Format.duration(least) + " to "
                                + Format.duration(most)));
    }

    /** A duration, or a word that stands for none at all. */
    Duration durationOr(String word, String key, Duration least, Duration most) {
        try {
            return text(key).strip().equalsIgnoreCase(word) ? Duration.ZERO : duration(key, least, most);
        } catch (SoakException e) {
            throw wrong(key, word + ", or a duration from " + Format.duration(least) + " to " + Format.duration(most));
        }
    }

    /** A size in PostgreSQL's units, which are powers of 1024. Only 0 may go without one. */
    public long size(String key, long most) {
        Matcher size = SIZE.matcher(text(key).strip().toLowerCase(Locale.ROOT));
        double bytes = !size.matches()
                ? -1
                : size.group(1) == null
                        ? 0
                        : Double.parseDouble(size.group(1))
                                * Math.pow(1024, size.group(2).isEmpty() ? 0 : "kmgt".indexOf(size.group(2)) + 1);
        if (bytes < 0 || bytes > (double) most) {
            throw wrong(key, "a size with its unit (such as 512kB or 5GB), up to " + Format.bytes((double) most));
        }
        return Math.round(bytes);
    }

    public <E extends Enum<E> & Labelled> E choice(String key, Class<E> type) {
        return Labelled.find(type, text(key).strip().toLowerCase(Locale.ROOT))
                .orElseThrow(() -> wrong(
                        key,
                        Arrays.stream(type.getEnumConstants())
                                .map(constant -> constant.label())
                                .collect(Collectors.joining(" or "))));
    }

    /** A connection string that a key holds. */
    ConnectionString address(String key, String url, ClientEnvironment environment) {
        try {
            return ConnectionString.parse(url, environment);
        } catch (SoakException e) {
            throw SoakException.badInput(e.problem().replace("target.url", prefix + key), e.hint());
        }
    }

    /** Fills in a default that follows from other keys. */
    void derive(String key, String value) {
        node.put(key, value);
    }

    /** The error for a key whose value is not what it must be. */
    public SoakException wrong(String key, String expected) {
        JsonNode value = node.path(key);
        String found;
        if (value.isContainerNode()) {
            found = value.isArray() ? "a list" : "a group of keys";
        } else {
            found = has(key) ? Format.quote(Secrets.mask(value.asText())) : "empty";
        }
        return SoakException.badInput(
                Format.oneLine(prefix + key) + " cannot be " + found + ".", "It must be " + expected + ".");
    }

    /** It shows the list, which may be wrong in one item alone. */
    private SoakException wrongNumbers(String key, String expected) {
        return node.get(key) instanceof ArrayNode list
                ? SoakException.badInput(
                        Format.oneLine(prefix + key) + " cannot be " + Format.quote(Secrets.mask(list.toString()))
                                + ".",
                        "It must be " + expected + ".")
                : wrong(key, expected);
    }

    private @Nullable BigDecimal decimal(String key) {
        String text = has(key) ? text(key).strip() : "";
        return DECIMAL.matcher(text).matches() ? new BigDecimal(text) : null;
    }

    private static String plain(double value) {
        return BigDecimal.valueOf(value).stripTrailingZeros().toPlainString();
    }
}
