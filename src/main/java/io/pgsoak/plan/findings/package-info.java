/** What the steps of an experiment add up to, from their stored runs alone. */
@NullMarked
package io.pgsoak.plan.findings;

import org.jspecify.annotations.NullMarked;
