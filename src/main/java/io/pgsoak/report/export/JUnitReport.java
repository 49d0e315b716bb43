package io.pgsoak.report.export;

import io.pgsoak.diagnosis.verdict.Check;
import io.pgsoak.diagnosis.verdict.LimitResult;
import io.pgsoak.report.Summary;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;
import org.jspecify.annotations.Nullable;

/** A run as JUnit's XML, with a test case for each check and each limit. */
public final class JUnitReport {
    private static final String RUN = "pgsoak";
    private static final String CHECKS = "pgsoak.checks";
    private static final String LIMITS = "pgsoak.limits";

    /** What XML cannot hold, or would turn into a blank in an attribute. */
    private static final Pattern UNWRITABLE = Pattern.compile("[\\p{Cc}\\p{Cs}\\uFFFE\\uFFFF]");

    /** How a test case ended, with the element that says so. */
    private enum Outcome {
        PASSED("system-out"),
        FAILED("failure"),
        SKIPPED("skipped"),
        NOT_DONE("error");

        private final String element;

        Outcome(String element) {
            this.element = element;
        }
    }

    private record Case(String group, String name, Outcome outcome, String text) {}

    /** Which of the checks and limits that are unknown count as failures. The others are skipped. */
    public enum FailUnknown {
        NONE,
        LIMITS,
        ALL
    }

    private JUnitReport() {}

    /** Takes why the run's work could not be done, if so. That is one more case, so that the file is not green. */
    public static String of(Summary summary, FailUnknown failUnknown, @Nullable String notDone) {
        Outcome unknownCheck = failUnknown == FailUnknown.ALL ? Outcome.FAILED : Outcome.SKIPPED;
        Outcome unknownLimit = failUnknown == FailUnknown.NONE ? Outcome.SKIPPED : Outcome.FAILED;
        List<Case> cases = new ArrayList<>();
        for (Check check : summary.checks()) {
            Outcome outcome = switch (check.status()) {
                case OK -> Outcome.PASSED;
                case FAILING -> Outcome.FAILED;
                case UNKNOWN -> unknownCheck;
            };
            cases.add(new Case(CHECKS, check.name(), outcome, check.evidence()));
        }
        // A summary that release 0.1.0 sealed has a verdict and no checks.
        if (cases.isEmpty()) {
            Outcome outcome = switch (summary.verdict()) {
                case SUSTAINABLE -> Outcome.PASSED;
                case UNSUSTAINABLE -> Outcome.FAILED;
                case INCONCLUSIVE -> unknownCheck;
            };
            cases.add(new Case(RUN, "verdict", outcome, summary.verdictReason()));
        }
        for (LimitResult limit : summary.limits()) {
            Boolean passed = limit.passed();
            Outcome outcome = passed == null ? unknownLimit : passed ? Outcome.PASSED : Outcome.FAILED;
            cases.add(new Case(LIMITS, limit.name(), outcome, limit.text()));
        }
        if (notDone != null) {
            cases.add(new Case(RUN, "run", Outcome.NOT_DONE, notDone));
        }
        return write(cases, summary);
    }

    /** For a run that has no summary. */
    public static String notDone(String why) {
        return write(List.of(new Case(RUN, "run", Outcome.NOT_DONE, why)), null);
    }

    private static String write(List<Case> cases, @Nullable Summary summary) {
        StringWriter text = new StringWriter();
        try {
            XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text);
            xml.writeStartDocument("UTF-8", "1.0");
            open(xml, 0, "testsuites");
            open(xml, 1, "testsuite");
            xml.writeAttribute("name", RUN);
            xml.writeAttribute("tests", String.valueOf(cases.size()));
            xml.writeAttribute("failures", count(cases, Outcome.FAILED));
            xml.writeAttribute("errors", count(cases, Outcome.NOT_DONE));
            xml.writeAttribute("skipped", count(cases, Outcome.SKIPPED));
            if (summary != null) {
                xml.writeAttribute("time", String.format(Locale.ROOT, "%.3f", summary.seconds()));
                open(xml, 2, "properties");
                property(xml, "run", summary.id());
                property(xml, "label", summary.label());
                property(xml, "verdict", summary.verdict().label());
                property(xml, "remark", summary.remark());
                close(xml, 2);
            }
            for (Case each : cases) {
                open(xml, 2, "testcase");
                xml.writeAttribute("classname", each.group);
                xml.writeAttribute("name", writable(each.name));
                open(xml, 3, each.outcome.element);
                if (each.outcome != Outcome.PASSED) {
                    xml.writeAttribute("message", writable(each.text));
                }
                xml.writeCharacters(writable(each.text));
                xml.writeEndElement();
                close(xml, 2);
            }
            close(xml, 1);
            close(xml, 0);
            xml.close();
        } catch (XMLStreamException e) {
            throw new IllegalStateException(e);
        }
        return text + "\n";
    }

    private static void property(XMLStreamWriter xml, String name, @Nullable String value) throws XMLStreamException {
        if (value != null) {
            open(xml, 3, "property");
            xml.writeAttribute("name", name);
            xml.writeAttribute("value", writable(value));
            xml.writeEndElement();
        }
    }

    private static void open(XMLStreamWriter xml, int depth, String element) throws XMLStreamException {
        xml.writeCharacters("\n" + "  ".repeat(depth));
        xml.writeStartElement(element);
    }

    private static void close(XMLStreamWriter xml, int depth) throws XMLStreamException {
        xml.writeCharacters("\n" + "  ".repeat(depth));
        xml.writeEndElement();
    }

    private static String count(List<Case> cases, Outcome outcome) {
        return String.valueOf(
                cases.stream().filter(each -> each.outcome == outcome).count());
    }

    /** With such characters spelled out, as {@code U+001B}. */
    private static String writable(String text) {
        return UNWRITABLE
                .matcher(text)
                .replaceAll(found ->
                        String.format(Locale.ROOT, "U+%04X", found.group().codePointAt(0)));
    }
}
