/** Reads other tools' files into throughput series. */
@NullMarked
package io.pgsoak.report.analyze.input;

import org.jspecify.annotations.NullMarked;
