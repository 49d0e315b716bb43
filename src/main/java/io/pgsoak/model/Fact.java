package io.pgsoak.model;

/** The present state of one aspect of the server. Each replaces the last one of its class. */
public sealed interface Fact
        permits ServerSettings,
                XminHolders,
                ReplicationSlots,
                WatchedTables,
                LargestBackend,
                LoginRefusal,
                Statements,
                Counters,
                RowQueue,
                TableIndexes {}
