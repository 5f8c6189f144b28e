package dev.opwright.assembler;

import dev.opwright.assembler.decide.Decide;
import dev.opwright.assembler.emit.Emit;
import dev.opwright.assembler.emit.Outputs;
import dev.opwright.assembler.gather.Gather;
import dev.opwright.assembler.program.Program;
import dev.opwright.assembler.program.Settings;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Source;
import dev.opwright.images.ImageFormat;
import dev.opwright.isa.Processor;
import dev.opwright.readers.Descriptions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/**
 * Assembles text for a processor. Set it up, and then call {@link #assemble} as often as needed:
 * each build starts afresh, but for the findings about the set-up. Mistakes in the source are
 * findings, never exceptions.
 */
public final class Assembler {
  private final Processor processor;
  private final Settings settings = new Settings();
  private final List<Diagnostic.OfBuild> buildFindings = new ArrayList<>();

  public Assembler(Processor processor) {
    this.processor = processor;
  }

  /** Otherwise it is the one that the description names. */
  public Assembler dialect(Dialect dialect) {
    settings.dialect = dialect;
    return this;
  }

  /** Where code starts until the source says otherwise. */
  public Assembler origin(long address) {
    settings.origin = OptionalLong.of(address);
    return this;
  }

  /** The format that the image is meant for. ELF has its own origin, and data on its own page. */
  public Assembler format(ImageFormat format) {
    settings.format = format;
    return this;
  }

  /** Takes regions, an origin and a host from one of the description's {@code device} sections. */
  public Assembler device(String name) {
    settings.device = name;
    return this;
  }

  public Assembler region(Region region) {
    settings.regions.add(region);
    return this;
  }

  public Assembler includeFolder(Path folder) {
    settings.includeFolders.add(folder);
    return this;
  }

  /** Defines a constant as the value of an expression. */
  public Assembler define(String name, String value) {
    settings.defines.put(name, value);
    return this;
  }

  /** The most cells that the main output may span. */
  public Assembler maxSize(long cells) {
    settings.maxSize = OptionalLong.of(cells);
    return this;
  }

  public Assembler ignoreCase(boolean on) {
    settings.ignoreCase = on;
    return this;
  }

  /** Lets later bytes replace earlier ones at the same address. */
  public Assembler allowOverlap(boolean on) {
    settings.allowOverlap = on;
    return this;
  }

  public Assembler warnOfUnusedLabels(boolean on) {
    settings.warnUnused = on;
    return this;
  }

  /** Leaves out the modules that nothing uses. */
  public Assembler sweepModules(boolean on) {
    settings.sweepModules = on;
    return this;
  }

  /** Leaves out the libraries that nothing uses. */
  public Assembler sweepLibraries(boolean on) {
    settings.sweepLibraries = on;
    return this;
  }

  /** Assembles the bodies of tests too. The main output stays as it is. */
  public Assembler withTests(boolean on) {
    settings.withTests = on;
    return this;
  }

  /** Keeps every line and its bytes, for a listing or for coverage. */
  public Assembler keepLines(boolean on) {
    settings.withLines = on;
    return this;
  }

  /** Adds a finding about the set-up, which every build then has. */
  public Assembler report(Diagnostic.OfBuild finding) {
    buildFindings.add(finding);
    return this;
  }

  /** Reads the files and assembles them as one program. */
  public Assembly assembleFiles(List<Path> files) {
    var sources = new ArrayList<Source>();
    Program failed = start(processor, false);
    for (Path file : files) {
      try {
        sources.add(Source.read(file));
      } catch (Refusal refusal) {
        failed.findings.addAll(refusal.findings());
      }
    }
    return sources.size() == files.size() ? assemble(sources) : new Assembly(failed, null);
  }

  /** Assembles the sources as one program. Includes are looked for beside their names. */
  public Assembly assemble(List<Source> sources) {
    return build(processor, sources, settings.withLines || settings.withTests);
  }

  private Program start(Processor target, boolean tracing) {
    var findings = new Diagnostics();
    findings.addAll(buildFindings);
    return new Program(target, settings, findings, tracing);
  }

  private Assembly build(Processor target, List<Source> sources, boolean tracing) {
    Program program = start(target, tracing);
    try {
      if (!Gather.run(program, sources) || !Decide.run(program)) {
        return new Assembly(program, null);
      }
    } catch (Gather.Extension wanted) {
      Processor extension = Descriptions.load(wanted.name);
      if (Gather.includes(extension.description(), program.description.name())) {
        return build(extension, sources, tracing);
      }
      program.findings.add(
          wanted.place.finding(
              AsmCode.BAD_SETTING, wanted.name + " does not extend " + program.description.name()));
      return new Assembly(program, null);
    }
    Outputs outputs = Emit.run(program);
    // Finished lines are not kept, so a finding about their bytes takes a second reading.
    return outputs == null ? build(target, sources, true) : new Assembly(program, outputs);
  }
}
