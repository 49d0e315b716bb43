/**
 * What a workload is, and the life of its data: loading, checking and dropping it.
 * Each workload is a sub-package that supplies tables, transactions and conditions as data.
 */
@NullMarked
package io.pgsoak.workload;

import org.jspecify.annotations.NullMarked;
