package io.pgsoak.report.text;

import com.google.common.collect.ImmutableMap;
import io.pgsoak.diagnosis.projection.Forecasts;
import io.pgsoak.diagnosis.stats.Forecast;
import io.pgsoak.diagnosis.verdict.LimitResult;
import io.pgsoak.model.Format;
import io.pgsoak.report.Freezing;
import io.pgsoak.report.ProjectionView;
import io.pgsoak.report.Summary;
import java.util.ArrayList;
import java.util.List;

/** The part of a summary that looks ahead: the user's limits, freezing, and what is forecast to give out. */
final class OutlookText {
    private static final int MAX_FREEZES = 3;

    private OutlookText() {}

    static String render(Summary summary) {
        StringBuilder text = new StringBuilder();
        String label = "Limits";
        for (LimitResult limit : summary.limits()) {
            text.append(Labels.line(label, limit.text()));
            label = "";
        }
        List<Freezing.Freeze> freezes = summary.freezing().freezes();
        label = "Freezes";
        for (Freezing.Freeze freeze : freezes.subList(Math.max(0, freezes.size() - MAX_FREEZES), freezes.size())) {
            text.append(Labels.line(label, freeze(freeze)));
            label = "";
        }
        ProjectionView ahead = summary.projection();
        if (ahead != null) {
            text.append(Labels.line(
                    "Projection",
                    ahead.headline() + " After " + Cells.seconds((double) ahead.seconds()) + " the database has "
                            + ProjectionText.size(ahead.bytes(), ahead.lowBytes(), ahead.highBytes(), ahead.levelsOff())
                            + "."));
        }
        if (summary.projectionScore() != null) {
            text.append(Labels.line("", summary.projectionScore().text()));
        }
        Forecasts forecasts = summary.forecasts();
        ImmutableMap.of(
                        "Disk",
                        forecasts.diskFull(),
                        "Wraparound",
                        forecasts.wraparound(),
                        "Floor",
                        forecasts.throughputFloor())
                .forEach((title, forecast) -> text.append(
                        forecast.outlook() == Forecast.Outlook.EXPECTED ? Labels.line(title, forecast.text()) : ""));
        return text.toString();
    }

    private static String freeze(Freezing.Freeze freeze) {
        List<String> parts = new ArrayList<>(List.of(Cells.time(freeze.at()) + " UTC, "
                + (freeze.table() == null
                        ? "for " + Format.seconds(freeze.seconds())
                        : "of " + freeze.table() + (freeze.peakAgeMultixacts() == null ? "" : ", for multixacts"))));
        if (freeze.tps() != null) {
            parts.add(Cells.number(freeze.tps()) + " tps against " + Cells.number(freeze.usualTps()) + " before");
        }
        if (freeze.walBytes() != null) {
            parts.add(Cells.bytes(freeze.walBytes()) + " of WAL against " + Cells.bytes(freeze.usualWalBytes()));
        }
        if (freeze.tables() != null) {
            parts.add(Cells.bytes(freeze.vacuumWalBytes()) + " from vacuums of "
                    + Format.count(freeze.tables(), "table"));
        }
        return String.join("; ", parts) + ".";
    }
}
