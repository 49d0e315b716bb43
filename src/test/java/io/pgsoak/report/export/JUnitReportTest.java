package io.pgsoak.report.export;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.report.Summary;
import io.pgsoak.report.SummaryCodec;
import io.pgsoak.report.export.JUnitReport.FailUnknown;
import java.io.StringReader;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.xml.sax.InputSource;

class JUnitReportTest {
    private static final Summary SUMMARY = SummaryCodec.decode("""
            {"id": "r", "verdict": "UNSUSTAINABLE",
             "checks": [{"name": "data", "status": "OK", "evidence": "Kept."},
                        {"name": "errors", "status": "FAILING", "evidence": "</failure>]]>&\\"\\u0000\\u001b\\n\\uffff\\ud800 😀"},
                        {"name": "duration", "status": "UNKNOWN", "evidence": "Too short."}],
             "limits": [{"name": "maxErrors", "passed": false, "text": "Over."},
                        {"name": "maxStall", "passed": true, "text": "Met."},
                        {"name": "maxQuery.q", "text": "Not known."}]}
            """);

    private static String at(String xml, String path) throws Exception {
        return XPathFactory.newInstance().newXPath().evaluate(path, new InputSource(new StringReader(xml)));
    }

    @ParameterizedTest
    @CsvSource({"NONE, skipped, skipped, 2 2", "LIMITS, skipped, failure, 3 1", "ALL, failure, failure, 4 0"})
    void eachCheckAndLimitIsACase(FailUnknown failUnknown, String check, String limit, String counts) throws Exception {
        String xml = JUnitReport.of(SUMMARY, failUnknown, null);
        assertThat(at(xml, "name(//testcase[@name='duration']/*)")).isEqualTo(check);
        assertThat(at(xml, "name(//testcase[@name='maxQuery.q']/*)")).isEqualTo(limit);
        assertThat(at(xml, "//testcase[@classname='pgsoak.limits'][@name='maxErrors']/failure"))
                .isEqualTo("Over.");
        assertThat(at(xml, "concat(count(//testcase), ' ', //@tests, ' ', //@errors)"))
                .isEqualTo("6 6 0");
        assertThat(at(xml, "concat(//@failures, ' ', //@skipped)")).isEqualTo(counts);
    }

    @Test
    void theUsersTextStaysText() throws Exception {
        String xml = JUnitReport.of(SUMMARY, FailUnknown.NONE, null);
        assertThat(at(xml, "//testcase[@name='errors']/failure/@message"))
                .isEqualTo(at(xml, "//testcase[@name='errors']/failure"))
                .isEqualTo("</failure>]]>&\"U+0000U+001BU+000AU+FFFFU+D800 😀");
    }

    @Test
    void aRunWithoutChecksOrThatWasNotDoneIsNotGreen() throws Exception {
        Summary old = SummaryCodec.decode("{\"verdict\": \"UNSUSTAINABLE\", \"verdictReason\": \"Bloat.\"}");
        assertThat(old.label()).isNull();
        assertThat(at(JUnitReport.of(old, FailUnknown.NONE, null), "//failure")).isEqualTo("Bloat.");
        assertThat(at(JUnitReport.of(SUMMARY, FailUnknown.NONE, "No space."), "//error"))
                .isEqualTo("No space.");
    }
}
