/**
 * Other tools' results in: files become runs on one time line, which the detectors judge.
 * The text is read in {@code text}, understood in {@code format} and placed in time in {@code track}.
 */
@NullMarked
package io.pgsoak.exchange;

import org.jspecify.annotations.NullMarked;
