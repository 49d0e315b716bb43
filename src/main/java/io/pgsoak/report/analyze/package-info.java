/** The formats of other tools' results, and the detectors run on them. */
@NullMarked
package io.pgsoak.report.analyze;

import org.jspecify.annotations.NullMarked;
