/**
 * Runs side by side: what each measured, whether they differ by more than noise, and whether they can be compared.
 */
@NullMarked
package io.pgsoak.report.compare;

import org.jspecify.annotations.NullMarked;
