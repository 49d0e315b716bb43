/** The meters that describe a run as a whole, and pushing all meters over OTLP. */
@NullMarked
package io.pgsoak.web.metrics;

import org.jspecify.annotations.NullMarked;
