package dev.opwright.cli;

import dev.opwright.assembler.Assembler;
import dev.opwright.assembler.Project;
import dev.opwright.backend.Derivation;
import dev.opwright.cli.Subcommand.Misuse;
import dev.opwright.driver.BuildOptions;
import dev.opwright.driver.CSources;
import dev.opwright.driver.IlBuild;
import dev.opwright.driver.NativeBuild;
import dev.opwright.emulator.hosts.HostKind;
import dev.opwright.isa.Processor;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What {@code compile} and {@code run} make of their options for some inputs.
 *
 * @param project {@link Project#NONE} unless one applies
 * @param folders those of {@code -I}
 */
record Compiling(
    List<Path> inputs,
    Project project,
    List<Path> folders,
    boolean debug,
    CcArguments cc,
    SourceOptions language,
    LinkerOptions linker,
    BoardOptions board,
    Terminal terminal) {
  /** A project file concerns a build that names no files, or that has C among them. */
  static boolean usesProject(List<Path> given) {
    return given.isEmpty()
        || given.stream().anyMatch(CSources::accepts)
        || given.stream().noneMatch(IlBuild::accepts);
  }

  /**
   * Whether the command stands in for {@code cc}. A Makefile gives that the same options at every
   * step, so those that concern another step are then no mistake.
   */
  boolean actsAsCc() {
    return inputs.stream()
            .anyMatch(it -> CSources.accepts(it) || CSources.isPreprocessedAssembly(it))
        || inputs.stream().noneMatch(IlBuild::accepts);
  }

  /** Refuses the options that none of the languages at hand obeys. */
  void requireEffect(Subcommand command, boolean hasProcessor) {
    if (cc.optimizes() && language.noOptimize) {
      throw new Misuse("--optimize and --no-optimize exclude each other", null);
    } else if (!actsAsCc() && cc.firstOfC instanceof String option) {
      throw Misuse.noEffect(option, "without C");
    }
    if (inputs.stream().noneMatch(SourceOptions::isModula2) && actsAsCc()) {
      command.forbid("without Modula-2", "--iso");
    }
    if (hasProcessor && inputs.stream().anyMatch(CSources::accepts)) {
      command.forbid("on C, whose sizes the processor gives", "--pointer-bits", "--byte-order");
      if (inputs.stream().noneMatch(SourceOptions::isModula2)) {
        command.forbid("on C, whose sizes the processor gives", "--word-bits");
      }
    }
  }

  BuildOptions options() {
    Set<BuildOptions.Flag> flags = EnumSet.noneOf(BuildOptions.Flag.class);
    flags.addAll(cc.flags);
    if (linker.libraries.contains("c") || linker.libraries.contains("m")) {
      flags.remove(BuildOptions.Flag.NO_LIBRARY);
    }
    var defines = new ArrayList<String>();
    project.defines().forEach((name, value) -> defines.add("-D" + name + "=" + value));
    List<Path> searched =
        Stream.concat(
                (actsAsCc() ? folders : AssemblerOptions.folders(folders)).stream(),
                project.includeFolders().stream())
            .toList();
    return new BuildOptions(
        searched,
        language.iso,
        !language.noChecks,
        !language.noOptimize && !"-O0".equals(cc.level),
        debug,
        language.wordBits(),
        language.pointerBits(),
        language.byteOrder(),
        cc.frontEnd(defines, searched, debug),
        flags);
  }

  IlBuild il() {
    return IlBuild.of(options(), terminal.diagnostics());
  }

  /** {@code assembler} has the options of the command and of the project file. */
  NativeBuild forProcessor(
      Processor processor, @Nullable HostKind host, Assembler assembler, boolean hasRegions) {
    if (host == HostKind.CPM && board.isGiven()) {
      throw new Misuse("CP/M has no board", "use --host bare");
    }
    linker.configure(assembler.linking());
    var build =
        NativeBuild.of(
            terminal.inStages(stage -> Derivation.of(processor, stage)),
            host,
            board.isGiven() ? board.map() : null,
            assembler,
            hasRegions || project != Project.NONE || !linker.scripts.isEmpty(),
            options(),
            terminal.diagnostics());
    if (host == HostKind.LINUX && !build.backend().isForLinux()) {
      throw new Misuse(
          processor.description().name() + " has no `host linux` section", "use --host bare");
    }
    return build;
  }
}
