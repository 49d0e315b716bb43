package io.pgsoak.config.othertools;

import io.pgsoak.model.SoakException;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.xml.XMLConstants;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.Element;
import org.w3c.dom.NamedNodeMap;
import org.w3c.dom.Node;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.helpers.DefaultHandler;

/** BenchBase's XML as keys such as {@code works/work[1]/time}. It reads nothing but the text that it is given. */
final class XmlFile {
    private static final int DEEPEST = 20;
    private static final Set<String> LISTED = Set.of("work", "transactiontype", "grouping");

    /** The attribute that keeps an element to one benchmark, in a file for several. */
    private static final String BENCH = "bench";

    private XmlFile() {}

    static ImportedKeys read(String text) {
        Element root = parse(text);
        if (!root.getTagName().equals("parameters")) {
            throw SoakException.badInput(
                    "It is XML, but not BenchBase's, whose root is <parameters>.",
                    "Give YAML, a BenchmarkSQL properties file or BenchBase's TPC-C configuration.");
        }
        Map<String, String> values = new LinkedHashMap<>();
        flatten(root, "", values);
        return new ImportedKeys(values);
    }

    private static Element parse(String text) {
        try {
            DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultInstance();
            // Without a DOCTYPE there is no entity to fetch or to expand.
            factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
            factory.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
            factory.setAttribute("jdk.xml.maxElementDepth", DEEPEST);
            DocumentBuilder builder = factory.newDocumentBuilder();
            builder.setErrorHandler(new DefaultHandler());
            return builder.parse(new InputSource(new StringReader(text.stripLeading())))
                    .getDocumentElement();
        } catch (SAXException | IOException e) {
            // The parser's own message may quote a password.
            long blank = text.chars()
                    .takeWhile(Character::isWhitespace)
                    .filter(c -> c == '\n')
                    .count();
            String where = e instanceof SAXParseException at && at.getLineNumber() > 0
                    ? " at line " + (at.getLineNumber() + blank)
                    : "";
            throw text.contains("<!DOCTYPE")
                    ? SoakException.badInput(
                            "It has a DOCTYPE, and pgsoak reads no DTD or entity.",
                            "Remove it, and write the values out.")
                    : SoakException.badInput(
                            "Its XML is broken" + where + ".",
                            "Write & as &amp; and < as &lt;, close each element, and nest at most " + DEEPEST
                                    + " deep.");
        } catch (ParserConfigurationException e) {
            throw new IllegalStateException(e);
        }
    }

    private static void flatten(Element parent, String prefix, Map<String, String> values) {
        Map<String, Integer> seen = new HashMap<>();
        for (Element child : children(parent)) {
            String name = child.getTagName();
            int nth = seen.merge(name, 1, Integer::sum);
            String path = prefix + name + (nth > 1 || LISTED.contains(name) ? "[" + nth + "]" : "");
            NamedNodeMap attributes = child.getAttributes();
            for (int i = 0; i < attributes.getLength(); i++) {
                if (!attributes.item(i).getNodeName().equals(BENCH)) {
                    values.put(
                            path + "/@" + attributes.item(i).getNodeName(),
                            attributes.item(i).getNodeValue());
                }
            }
            if (child.getElementsByTagName("*").getLength() == 0) {
                values.put(path, child.getTextContent().strip());
            }
            flatten(child, path + "/", values);
            if (values.size() > ImportedKeys.MAX) {
                throw ImportedKeys.tooMany();
            }
        }
    }

    /** Those that are meant for TPC-C, and then those for any benchmark. Another benchmark's are left out. */
    private static List<Element> children(Element parent) {
        List<Element> own = new ArrayList<>();
        List<Element> general = new ArrayList<>();
        for (Node node = parent.getFirstChild(); node != null; node = node.getNextSibling()) {
            if (node instanceof Element child && !child.hasAttribute(BENCH)) {
                general.add(child);
            } else if (node instanceof Element child
                    && child.getAttribute(BENCH).equals("tpcc")) {
                own.add(child);
            }
        }
        own.addAll(general);
        return own;
    }
}
