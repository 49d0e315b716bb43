package io.pgsoak.app.cli;

import io.pgsoak.app.Exit;
import io.pgsoak.config.Durations;
import io.pgsoak.diagnosis.projection.Projection;
import io.pgsoak.diagnosis.projection.WhatIf;
import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import io.pgsoak.report.Projections;
import io.pgsoak.report.text.ProjectionText;
import io.pgsoak.run.datadir.DataDir;
import io.pgsoak.store.Store;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code pgsoak project}. */
@Command(
        name = "project",
        header = "Carry a run's load on, and say what gives way first, and when.",
        description = {
            "It fits a model of autovacuum to the run, and touches no database. The exit status is 1 if something gives way.",
            "For a what-if, --set also takes a setting of the server, or TABLE:OPTION=VALUE."
        },
        footer = {
            "%nExamples:",
            "  pgsoak project --at 30d",
            "  pgsoak project --rate 2x --set autovacuum_vacuum_cost_limit=1000",
            "  pgsoak project --set events:autovacuum_vacuum_scale_factor=0.02"
        })
final class ProjectCommand extends HistoryCommand {
    @Parameters(arity = "0..1", paramLabel = "RUN", description = "An id from 'pgsoak runs'. Default: the latest.")
    private String id = Store.LATEST;

    @Option(
            names = "--at",
            paramLabel = "TIME",
            order = 1,
            description = "Until when, counted from the run's start. Default: 30d.")
    private @Nullable String at;

    @Option(
            names = "--rate",
            paramLabel = "RATE",
            order = 2,
            description = "Another load: a multiple of the run's, such as 2x, or transactions a second.")
    private @Nullable String rate;

    @Option(
            names = "--first",
            paramLabel = "TIME",
            order = 3,
            description = "Go by only so much of the run, to hold the projection against the rest of it.")
    private @Nullable String first;

    private final WhatIf whatIf = new WhatIf();

    @Override
    boolean takes(String assignment) {
        boolean findsHistory = assignment.matches("(?s)\\s*(dataDir|store\\.[^:=]*)\\s*=.*");
        if (!findsHistory) {
            whatIf.set(assignment);
        }
        return !findsHistory;
    }

    @Override
    int execute(DataDir dataDir, Optional<Store> store) {
        Duration until = duration("--at", at);
        Duration part = duration("--first", first);
        if (rate != null) {
            whatIf.rate(rate);
        }
        Map.Entry<String, Projection> ofRun = store.flatMap(opened -> opened.read(
                        id, history -> Map.entry(history.run().id(), Projections.of(history, until, part, whatIf))))
                .orElseThrow(() -> noSuchRun(id, dataDir));
        Projection projection = ofRun.getValue();
        print(projection, () -> ProjectionText.render(ofRun.getKey(), projection));
        return projection.firstFailure() == null ? Exit.DONE : Exit.BAD_ANSWER;
    }

    private static @Nullable Duration duration(String flag, @Nullable String text) {
        return text == null
                ? null
                : Durations.parse(text)
                        .filter(time -> time.toSeconds() > 0 && time.compareTo(Projections.FARTHEST) <= 0)
                        .orElseThrow(() -> SoakException.badInput(
                                flag + " cannot be " + Format.quote(text) + ".",
                                "Give a time with its unit, such as 12h or 30d, from 1s to "
                                        + Format.duration(Projections.FARTHEST) + "."));
    }
}
