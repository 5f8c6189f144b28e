package dev.opwright.testing.guest;

import dev.opwright.diagnostics.Renderer;
import java.io.StringWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** Test results as JUnit's XML, with one suite for each source file. */
public final class JunitReport {
  private final XMLStreamWriter xml;

  private JunitReport(XMLStreamWriter xml) {
    this.xml = xml;
  }

  public static String of(List<TestResult> results) {
    var text = new StringWriter();
    try {
      new JunitReport(XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text))
          .write(results);
    } catch (XMLStreamException e) {
      throw new IllegalStateException(e);
    }
    return text + "\n";
  }

  private void write(List<TestResult> results) throws XMLStreamException {
    xml.writeStartDocument("UTF-8", "1.0");
    open("testsuites", results);
    Map<String, List<TestResult>> byFile =
        results.stream()
            .collect(
                Collectors.groupingBy(
                    it -> it.span().source().name(), LinkedHashMap::new, Collectors.toList()));
    for (var suite : byFile.entrySet()) {
      open("testsuite", suite.getValue());
      xml.writeAttribute("name", legal(suite.getKey()));
      for (TestResult result : suite.getValue()) {
        write(result, legal(suite.getKey()));
      }
      close();
    }
    close();
    xml.close();
  }

  private void open(String element, List<TestResult> results) throws XMLStreamException {
    xml.writeCharacters("\n");
    xml.writeStartElement(element);
    xml.writeAttribute("tests", Integer.toString(results.size()));
    xml.writeAttribute(
        "failures", Long.toString(results.stream().filter(it -> !it.passed()).count()));
    xml.writeAttribute("errors", "0");
    xml.writeAttribute("time", seconds(results.stream().mapToLong(TestResult::nanos).sum()));
  }

  private void close() throws XMLStreamException {
    xml.writeCharacters("\n");
    xml.writeEndElement();
  }

  private void write(TestResult result, String file) throws XMLStreamException {
    xml.writeCharacters("\n  ");
    xml.writeStartElement("testcase");
    xml.writeAttribute("name", legal(result.name()));
    xml.writeAttribute("classname", file);
    xml.writeAttribute("file", file);
    xml.writeAttribute("line", Integer.toString(result.span().line()));
    xml.writeAttribute("time", seconds(result.nanos()));
    if (!result.passed()) {
      xml.writeStartElement("failure");
      xml.writeAttribute("type", result.failures().getFirst().code().id());
      xml.writeAttribute("message", legal(result.failures().getFirst().message()));
      xml.writeCharacters(legal(Renderer.PLAIN.render(result.failures())));
      xml.writeEndElement();
    }
    if (!result.output().isEmpty()) {
      xml.writeStartElement("system-out");
      xml.writeCharacters(legal(result.output()));
      xml.writeEndElement();
    }
    xml.writeEndElement();
  }

  private static String seconds(long nanos) {
    return String.format(Locale.ROOT, "%.3f", nanos / 1e9);
  }

  /** XML has no way to write these characters at all. */
  private static String legal(String text) {
    return text.replaceAll("[\\x00-\\x08\\x0B\\x0C\\x0E-\\x1F\\uFFFE\\uFFFF]", "?");
  }
}
