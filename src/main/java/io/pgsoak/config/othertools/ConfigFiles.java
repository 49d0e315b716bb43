package io.pgsoak.config.othertools;

import io.pgsoak.config.ConfigTree;
import io.pgsoak.model.SoakException;
import io.pgsoak.model.Texts;
import java.util.Optional;

/** CONFIG, of any kind: pgsoak's own YAML, BenchmarkSQL's properties or BenchBase's XML. */
public final class ConfigFiles {
    private ConfigFiles() {}

    /**
     * Lays a file over a tree. Its kind is told by its content.
     *
     * @param name for messages
     * @return what was made of it, if it is another tool's
     */
    public static Optional<ImportedConfig> add(ConfigTree tree, String name, byte[] content) {
        // One that is too large is refused as YAML.
        String text = content.length > ConfigTree.MAX_FILE_BYTES ? "" : Texts.decode(content);
        // As YAML it would stand for the defaults, and so for another target.
        if (content.length <= ConfigTree.MAX_FILE_BYTES
                && text.isBlank()
                && name.matches("(?is).*\\.(xml|props|properties)")) {
            throw SoakException.badInput(name + " is empty.", "Leave CONFIG out to run with the defaults.");
        }
        boolean xml = text.stripLeading().startsWith("<");
        if (!xml && !PropertiesFile.isBenchmarkSql(text)) {
            tree.addFile(name, content);
            return Optional.empty();
        }
        try {
            ImportedConfig translation = xml
                    ? BenchBaseSettings.translate(XmlFile.read(text))
                    : BenchmarkSqlSettings.translate(PropertiesFile.read(text));
            translation.applyTo(tree);
            return Optional.of(translation);
        } catch (SoakException e) {
            throw SoakException.badInput(name + ": " + e.problem(), e.hint());
        }
    }
}
