/** The detectors of statements that get dearer and of lost heap-only updates, and their causes. */
@NullMarked
package io.pgsoak.diagnosis.statement;

import org.jspecify.annotations.NullMarked;
