package io.pgsoak.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.config.Durations;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FormatTest {
    @Test
    void quantitiesReadTheSameInEveryLocale() {
        Locale before = Locale.getDefault();
        try {
            for (String tag : List.of("de-DE", "ar-EG", "tr-TR")) {
                Locale.setDefault(Locale.forLanguageTag(tag));
                assertThat(List.of(
                                Format.number(1234567.8),
                                Format.number(1.2345),
                                Format.bytes(1536),
                                Format.bytes(-3 << 20),
                                Format.percent(0.034),
                                Format.millis(2900),
                                Severity.NOTICE.label()))
                        .containsExactly("1,234,568", "1.23", "1.5 kB", "-3 MB", "3.4%", "2.9 s", "notice");
            }
        } finally {
            Locale.setDefault(before);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"0s", "59s", "1m40s", "10m", "1h30m", "7d", "2d3h", "500ms"})
    void durationsAreWrittenAsTheyAreRead(String text) {
        assertThat(Format.duration(Durations.parse(text).orElseThrow())).isEqualTo(text);
    }

    @Test
    void outsideTextCannotForgeALineOrSteerATerminal() {
        assertThat(Format.oneLine("a\nINFO forged\u001b[2J")).isEqualTo("a INFO forged?[2J");
        assertThat(Format.shellWord("/a b/it's $HOME")).isEqualTo("'/a b/it'\\''s $HOME'");
    }

    @Test
    void lineBreaksGoWithTheirBlanksAndOtherBlanksStayHoweverMany() {
        String blanks = " ".repeat(1_000_000);
        assertThat(Format.oneLine("a \t\r\n \u2028 b" + blanks + "c\nd")).isEqualTo("a b" + blanks + "c d");
    }
}
