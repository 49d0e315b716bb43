package io.pgsoak.detect;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.model.alert.AlertName;
import org.junit.jupiter.api.Test;

class DetectorsTest {
    @Test
    void everyAlertHasOneDetector() {
        assertThat(Detectors.all()).extracting(Detector::name).containsExactlyInAnyOrder(AlertName.values());
    }
}
