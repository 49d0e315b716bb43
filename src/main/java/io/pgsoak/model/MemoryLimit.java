package io.pgsoak.model;

/** The memory that the private server was given, and how it was held to that. */
public record MemoryLimit(long bytes, String method) {
    public static final String CGROUP = "cgroup";
    public static final String DIRECT_IO = "debug_io_direct";

    public String describe() {
        return Format.bytes((double) bytes)
                + (method.equals(CGROUP)
                        ? ", page cache included, by a cgroup"
                        : ", by debug_io_direct, which leaves it no cache but shared_buffers");
    }
}
