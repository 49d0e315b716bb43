package io.pgsoak.sample.log;

import io.pgsoak.sample.SamplerConnection;
import java.util.List;

/** The files of a log, wherever they are. */
interface LogFiles {
    /**
     * One file.
     *
     * @param identity stays the same when the file is renamed, where that can be known
     * @param current whether the server may be writing to a file of this name, as opposed to its being an old copy
     */
    record Listed(String name, Object identity, long bytes, boolean current) {}

    /** The files, oldest first. */
    List<Listed> list(SamplerConnection connection);

    byte[] read(SamplerConnection connection, String name, long offset, int bytes);
}
