package io.pgsoak.report.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.diagnosis.stats.StackCounts;
import io.pgsoak.experiment.FlameGraph;
import java.io.ByteArrayInputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;

class FlameGraphTest {
    @Test
    void stacksAreFoldedFromTheOutsideInAndReadBack() {
        StackCounts stacks = StackCounts.ofPerfScript("""
                postgres
                \t  4a1b2c heap_update (/usr/lib/postgresql/15/bin/postgres)
                \t  4a0000 [unknown] (/usr/lib/postgresql/15/bin/postgres)
                \t  4a0001 [unknown] (/usr/lib/postgresql/15/bin/postgres)
                \t  400000 main (/usr/lib/postgresql/15/bin/postgres)

                postgres
                \tffffffff81 [unknown] ([kernel.kallsyms])
                \t  400000 main (/usr/lib/postgresql/15/bin/postgres)
                """.lines());
        assertThat(stacks.folded()).isEqualTo("main;[kernel.kallsyms] 1\nmain;[postgres];heap_update 1\n");
        assertThat(StackCounts.ofFolded(stacks.folded().lines())).isEqualTo(stacks);
    }

    @Test
    void boxesAreAsWideAsTheirSharesAndColouredByTheirChange() throws Exception {
        StackCounts base = StackCounts.ofFolded(Stream.of("main;<b>&read 30", "main;write 10"));
        StackCounts other = StackCounts.ofFolded(Stream.of("main;<b>&read 100", "main;write 300"));
        NodeList titles = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(new ByteArrayInputStream(
                        FlameGraph.difference("</text><script>", base, other).getBytes(UTF_8)))
                .getElementsByTagName("title");
        Map<String, String> boxes = new HashMap<>();
        for (int i = 0; i < titles.getLength(); i++) {
            Element box = (Element) titles.item(i).getNextSibling();
            boxes.put(
                    titles.item(i).getTextContent(),
                    box.getAttribute("x") + " " + box.getAttribute("width") + " " + box.getAttribute("fill"));
        }
        assertThat(boxes)
                .containsEntry("<b>&read: 25%, against 75%", "0.0 300.0 hsl(215,85%,68%)")
                .containsEntry("write: 75%, against 25%", "300.0 900.0 hsl(0,85%,68%)")
                .containsEntry("main: 100%, against 100%", "0.0 1200.0 hsl(215,0%,90%)");
    }

    @Test
    void aLongLineThatIsNoFrameIsPassedOver() {
        assertThat(StackCounts.ofPerfScript(Stream.of(" 1 a" + " (".repeat(500_000), " 2 b (c)"))
                        .folded())
                .isEqualTo("b 1\n");
    }
}
