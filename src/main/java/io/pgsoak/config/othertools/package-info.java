/**
 * Other tools' settings, translated into pgsoak's keys: BenchmarkSQL's properties and BenchBase's XML.
 * A key means what it means there, and so does its absence.
 */
@NullMarked
package io.pgsoak.config.othertools;

import org.jspecify.annotations.NullMarked;
