package dev.opwright.readers;

import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Source;
import dev.opwright.isa.Processor;
import dev.opwright.isa.verify.DescriptionChecks;
import dev.opwright.passes.Observer;
import dev.opwright.readers.eds.EdsReader;
import dev.opwright.readers.elaborate.Elaborator;
import dev.opwright.readers.syntax.DescriptionFile;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The way in: from a bundled name or a file to a processor. */
public final class Descriptions {
  private Descriptions() {}

  /**
   * Loads a bundled description by name, or a file by path. What was worked out for it is kept in
   * the user's store.
   *
   * @throws Refusal with all its findings, if it has errors
   */
  public static Processor load(String nameOrPath) {
    return Store.OF_USER.load(nameOrPath, () -> load(Locator.find(nameOrPath)));
  }

  /** As {@link #load(String)}, for text at hand. What it extends is looked for beside its name. */
  public static Processor load(Source source) {
    var findings = new Diagnostics();
    Processor processor = read(source, findings, Observer.NONE);
    if (processor == null) {
      throw new Refusal(findings.sorted());
    }
    return processor;
  }

  /**
   * Reads a description, collecting its findings. The observer sees the decoder pipeline.
   *
   * @return null if it has errors
   */
  public static @Nullable Processor read(Source source, Diagnostics findings, Observer observer) {
    if (source.name().toLowerCase(Locale.ROOT).endsWith(".eds")
        && Locator.parts(source).isEmpty()) {
      return EdsReader.read(source, false, findings, observer);
    }
    List<DescriptionFile> files = ExtensionChain.of(source, findings);
    Processor processor = files.isEmpty() ? null : Elaborator.run(files, findings, observer);
    if (processor != null) {
      DescriptionChecks.handWrittenEncoders(processor, findings);
    }
    return findings.hasErrors() ? null : processor;
  }
}
