package io.pgsoak.model;

/**
 * The server's process that has the most private memory, vacuums aside.
 *
 * @param title as {@code ps} shows it
 */
public record LargestBackend(long pid, String title) implements Fact {}
