/**
 * Statistics on plain numbers: variation and trend.
 * It knows nothing of PostgreSQL or of alerts.
 */
@NullMarked
package io.pgsoak.analysis;

import org.jspecify.annotations.NullMarked;
