/** The databases that can hold history: how each is opened, checked and migrated. Only the store uses them. */
@NullMarked
package io.pgsoak.store.backend;

import org.jspecify.annotations.NullMarked;
