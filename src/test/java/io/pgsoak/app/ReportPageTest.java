package io.pgsoak.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.model.Consistency;
import io.pgsoak.model.Event;
import io.pgsoak.report.page.ReportFormat;
import io.pgsoak.testing.Browser;
import io.pgsoak.testing.Simulation;
import java.awt.Color;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.pdfbox.Loader;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.rendering.PDFRenderer;
import org.apache.pdfbox.text.PDFTextStripper;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;

/** The report as it is passed on: printed, without JavaScript, and in Firefox. */
class ReportPageTest extends BrowserCase {
    private static final String MANIFEST = """
            {"server": {"version": "PostgreSQL 18.0 on x86_64", "settings": {"synchronous_commit": "off"}},
             "serverHost": {"processor": "Acme 9", "cores": 8, "memoryBytes": 17179869184, "system": "Debian 13"},
             "pgsoak": {"version": "9.9.9"}}""";
    private static final List<String> STANDS_ALONE = List.of(
            "PostgreSQL 18.0 on x86_64",
            "Acme 9, 8 cores, 16 GB, Debian 13",
            "9.9.9",
            "synchronous_commit = off",
            "The drill blocking-lock begins.");

    /** Five stalls that resolve, and one that takes the last fiftieth of the run. */
    private Simulation stalling() {
        Simulation run = new Simulation(directory, MANIFEST, List.of("workload.duration=50m", "sampling.interval=1s"));
        run.run(3000, second -> second >= 2940 || (second > 400 && second % 500 < 5) ? 0 : 100)
                .event(Event.of(
                        Event.Kind.SCHEDULED,
                        Simulation.START.plusSeconds(2940),
                        "line 1",
                        "The drill blocking-lock begins."))
                .finish(new Consistency(List.of()));
        return run;
    }

    private String report(ReportFormat format) {
        try (Simulation run = stalling()) {
            return run.read(history -> format.of(history, false));
        }
    }

    @Test
    void onPaperTheChartsReachTheEndAndNothingIsLeftFolded() throws Exception {
        browser.screen(1920, 1080, "dark");
        openFile(report(ReportFormat.HTML));
        assertPrintsWhole(browser);
        assertThat(browser.count("details[open]")).as("the screen is as it was").isZero();
    }

    @Test
    void withoutJavaScriptItShowsItsText() throws Exception {
        Path file = Files.writeString(directory.resolve("saved.html"), report(ReportFormat.HTML));
        assertThat(browser.textWithoutScripts(file.toUri()))
                .contains(STANDS_ALONE)
                .contains("UNSUSTAINABLE", "Load stalled", "Throughput");
    }

    @Test
    @EnabledIf(
            value = "io.pgsoak.testing.Browser#hasFirefox",
            disabledReason = "Firefox is not tested: it and geckodriver are not on the PATH.")
    void theMainPathWorksInFirefox() throws Exception {
        try (Browser firefox = Browser.firefox().orElseThrow()) {
            String report = report(ReportFormat.HTML);
            serverProvider = new Site(directory);
            browser.open(serverProvider.url());
            firefox.open(serverProvider.url()).photograph("firefox");
            assertThat(firefox.text("#verdict h1"))
                    .isEqualTo(browser.text("#verdict h1"))
                    .contains("did not keep up");
            assertThat(List.of("#checks", "#figures", "[data-chart=throughput]"))
                    .allMatch(firefox::isOnScreen);
            firefox.pointAt("throughput", 0.25).perform();
            assertThat(firefox.text("[data-chart=throughput] .legend")).containsPattern("mean\\s*100");
            firefox.press("Next stall")
                    .awaitText(".moment", "00:08:20")
                    .press("Zoom to it")
                    .awaitText(".readout", "00:07:20 to");
            firefox.press("All runs").awaitText("#runs", Simulation.ID);

            firefox.open(
                    Files.writeString(directory.resolve("saved.html"), report).toUri());
            assertPrintsWhole(firefox);
        }
    }

    private static void assertPrintsWhole(Browser printer) throws IOException {
        byte[] printed = printer.print();
        Files.write(Files.createDirectories(Path.of("target", "screenshots")).resolve("report.pdf"), printed);
        try (PDDocument pdf = Loader.loadPDF(printed)) {
            String text = new PDFTextStripper().getText(pdf).replaceAll("\\s+", " ");
            assertThat(text).contains(STANDS_ALONE);
            assertThat(text.split("Resolved notice")).hasSize(5 + 1);
            double reached = 0;
            for (int page = 0; page < pdf.getNumberOfPages(); page++) {
                reached = Math.max(reached, lastStall(new PDFRenderer(pdf).renderImageWithDPI(page, 96)));
            }
            assertThat(reached)
                    .as("where on the sheet the last stall is shaded")
                    .isBetween(0.85, 0.97);
        }
    }

    /** The share of the width at which the last tall, wide, light red band ends; 0 if there is none. */
    private static double lastStall(BufferedImage sheet) {
        IntPredicate shaded = x -> IntStream.range(0, sheet.getHeight())
                        .mapToObj(y -> new Color(sheet.getRGB(x, y)))
                        .filter(colour -> colour.getRed() > 235
                                && colour.getRed() - colour.getGreen() > 15
                                && colour.getGreen() > 200)
                        .count()
                > 100;
        return IntStream.range(5, sheet.getWidth())
                        .filter(x -> IntStream.rangeClosed(x - 5, x).allMatch(shaded))
                        .max()
                        .orElse(0)
                / (double) sheet.getWidth();
    }
}
