package io.pgsoak.postgres;

import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.mapper.reflect.ConstructorMapper;

/**
 * A server's version.
 *
 * @param text such as {@code 17.2} or {@code 19devel}
 */
public record ServerVersion(int major, String text) {
    public static final int OLDEST = 13;

    public static ServerVersion of(Handle handle) {
        return handle.createQuery(
                        "SELECT current_setting('server_version_num')::int / 10000 AS major, split_part(current_setting('server_version'), ' ', 1) AS text")
                .map(ConstructorMapper.of(ServerVersion.class))
                .one();
    }
}
