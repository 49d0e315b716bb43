package io.pgsoak.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.diagnosis.detect.Detector;
import io.pgsoak.model.AlertName;
import org.junit.jupiter.api.Test;

class DetectorsTest {
    @Test
    void everyAlertHasOneDetector() {
        assertThat(Detectors.all()).extracting(Detector::name).containsExactlyInAnyOrder(AlertName.values());
    }
}
