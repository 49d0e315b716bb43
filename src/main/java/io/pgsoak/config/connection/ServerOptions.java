package io.pgsoak.config.connection;

import com.google.common.base.Ascii;
import io.pgsoak.model.Secrets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The keyword {@code options}, as the server splits it. Its values count as secrets. */
public final class ServerOptions {
    private static final Pattern ARGUMENT = Pattern.compile("(?s)(?:\\\\.|[^\\s\\\\])++");
    private static final Pattern SETTING = Pattern.compile("(?s)(?:-c|--)?([^=]+)=(.*)");

    private final List<String> arguments;

    ServerOptions(String text) {
        arguments = ARGUMENT.matcher(text)
                .results()
                .map(argument -> argument.group().replaceAll("(?s)\\\\(.)", "$1"))
                .toList();
    }

    /** What it sets, by names in lower case. */
    public Map<String, String> settings() {
        Map<String, String> settings = new HashMap<>();
        arguments.stream()
                .map(SETTING::matcher)
                .filter(Matcher::matches)
                .forEach(setting ->
                        settings.put(Ascii.toLowerCase(setting.group(1)).replace('-', '_'), setting.group(2)));
        return settings;
    }

    /** A server's complaint, without the words that it repeats from the values. */
    public String maskEchoes(String message) {
        return Secrets.maskWords(
                message, arguments.stream().map(argument -> argument.substring(argument.indexOf('=') + 1)));
    }
}
