package io.pgsoak.report.analyze;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import io.pgsoak.config.Config;
import io.pgsoak.fuzz.Subject;
import io.pgsoak.testing.Configs;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.TreeMap;

/** Other tools' results, for the fuzzer. */
public final class ResultSubjects {
    /** Judging takes time for each second that a file spans, however short the file is. */
    private static final long MAX_SECONDS_JUDGED = 20_000;

    private static final Config CONFIG = Configs.of();

    private ResultSubjects() {}

    public static List<Subject> all() {
        return FormatsTest.EXAMPLES.stream()
                .collect(groupingBy(
                        FormatsTest.Example::format, TreeMap::new, mapping(FormatsTest.Example::text, toList())))
                .entrySet()
                .stream()
                .map(format -> Subject.ofBytes(
                        "result-" + format.getKey(),
                        2 + 2 * format.getValue().size(),
                        format.getValue(),
                        bytes -> analyze(bytes, format.getValue().get(0))))
                .toList();
    }

    /** Some inputs whose length has changed are summed with a sound file, as the logs of threads are. */
    private static void analyze(byte[] bytes, String sound) {
        ResultFileReader recorder = new ResultFileReader(FormatHints.NONE, note -> {});
        recorder.read("file", new ByteArrayInputStream(bytes));
        if (bytes.length % 4 == 0 && recorder.recording().runs().get(0).intervals() != Texts.RATES.size()) {
            recorder.read("other", new ByteArrayInputStream(sound.getBytes(UTF_8)));
        }
        Recording recording = recorder.recording();
        if (recording.runs().stream().mapToLong(run -> run.end() - run.start()).sum() <= MAX_SECONDS_JUDGED) {
            Analyzer.analyze(recording, CONFIG::lasting);
        }
    }
}
