package dev.opwright.readers.vadl;

import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Source;
import dev.opwright.readers.syntax.DescriptionFile;
import dev.opwright.readers.vadl.macros.Budget;
import dev.opwright.readers.vadl.translate.ProcessorParts;
import dev.opwright.readers.vadl.translate.Translator;
import dev.opwright.readers.vadl.typing.Findings;
import dev.opwright.readers.vadl.typing.Namespace;
import org.jspecify.annotations.Nullable;

/** Reads a {@code .vadl} file and those that it imports. */
public final class VadlReader {
  private VadlReader() {}

  /** The description as the elaborator takes it; null if it has errors. */
  public static @Nullable DescriptionFile read(Source source, Diagnostics into) {
    var findings = new Findings(into);
    try {
      Namespace file = new Modules(findings).load(source);
      DescriptionFile translated =
          findings.hasErrors() ? null : Translator.run(ProcessorParts.in(file, source), findings);
      if (findings.hasErrors()) {
        return null;
      }
      findings.noteSkipped();
      return translated;
    } catch (Refusal refusal) {
      findings.add(refusal);
    } catch (Budget.Spent spent) {
      findings.add(spent.finding());
    } catch (Findings.AlreadyReported _) {
      // Without a file that is imported, each use of its names would be a further error.
    }
    return null;
  }
}
