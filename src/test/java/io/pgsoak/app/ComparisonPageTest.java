package io.pgsoak.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.report.page.ComparisonPage;
import io.pgsoak.testing.Comparisons;
import org.junit.jupiter.api.Test;

/** A comparison of simulated runs, as a file. */
class ComparisonPageTest extends BrowserCase {
    @Test
    void theFirstScreenHasTheAnswerTheVerdictsAndWhatDiffers() throws Exception {
        open();

        browser.photograph("comparison-first-screen");
        assertThat(browser.text("#conclusion")).contains("100% higher latency p99");
        assertThat(browser.count("#conclusion dd .badge")).isEqualTo(2);
        assertThat(browser.text("#differences")).contains("workload.clients");
        assertThat(browser.script("""
                        const { bottom } = document.querySelector("#differences").getBoundingClientRect();
                        return bottom <= innerHeight && bottom <= document.querySelector("#measures").getBoundingClientRect().top;
                        """)).isEqualTo(true);
    }

    @Test
    void whatSaysNothingIsNotGivenAsAFigure() throws Exception {
        open();

        assertThat(browser.text("#measures tbody tr:first-child")).contains("Throughput", "Set by the rate");
        assertThat(browser.text("#measures tbody tr:last-child"))
                .contains("WAL", "Too few runs to tell")
                .doesNotContainPattern("\\d\\S* (\\S+ )?to \\S*\\d");
    }

    @Test
    void itStandsAloneWithJavaScriptAndWithout() throws Exception {
        open();

        assertThat(browser.text("#events")).contains(Comparisons.NOTE, Comparisons.FAULT);
        assertThat(browser.text("#setup")).contains("pgsoak version", "18.0", "workload.rate");
        assertThat((String) browser.script("return document.querySelector('noscript').textContent"))
                .containsSubsequence("higher latency p99", "Verdict", "What differs", "Measures", "LOCK", "Setup");
    }

    @Test
    void aPhoneNeedsNoScrollingSideways() throws Exception {
        browser.screen(390, 844, "light");
        open();

        browser.photograph("comparison-phone");
        assertThat(browser.script("return document.documentElement.scrollWidth <= innerWidth"))
                .isEqualTo(true);
        assertThat(browser.script("""
                        const { scrollWidth, clientWidth } = document.querySelector("#differences .scroller");
                        return scrollWidth <= clientWidth;
                        """)).isEqualTo(true);
    }

    private void open() throws Exception {
        openFile(ComparisonPage.html(Comparisons.of(directory, "master", "patched")));
        browser.awaitText("#measures", "Throughput");
    }
}
