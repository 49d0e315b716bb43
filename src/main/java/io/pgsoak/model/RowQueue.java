package io.pgsoak.model;

/**
 * Sessions that queue for rows.
 *
 * @param moves whether the holders have changed since the last look, so that no one session is to blame
 * @param table empty if it is not known
 * @param statement the commonest among those that wait, without its literals
 * @param rows how many transactions are at the head of a queue
 */
public record RowQueue(boolean moves, String table, String statement, long rows) implements Fact {}
