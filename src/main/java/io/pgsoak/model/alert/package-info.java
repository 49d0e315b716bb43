/**
 * What can be wrong, why, how badly, and one firing of an alert.
 * The labels of these enums are stored and served, so they may never change.
 */
@NullMarked
package io.pgsoak.model.alert;

import org.jspecify.annotations.NullMarked;
