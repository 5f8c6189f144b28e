package dev.opwright.cli;

import dev.opwright.assembler.Assembler;
import dev.opwright.assembler.Project;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.inputs.Inputs;
import dev.opwright.driver.CSources;
import dev.opwright.driver.IlBuild;
import dev.opwright.driver.NativeBuild;
import dev.opwright.emulator.hosts.HostKind;
import dev.opwright.images.Image;
import dev.opwright.images.ImageFiles;
import dev.opwright.images.ImageFormat;
import dev.opwright.images.OutputSet;
import dev.opwright.isa.Processor;
import dev.opwright.readers.Descriptions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

final class CompileCommand extends Subcommand.Watchable {
  enum Emit {
    IL,
    ASM
  }

  final List<Path> given = new ArrayList<>();
  @Nullable String isa;
  @Nullable Path output;
  @Nullable Emit emit;
  @Nullable ImageFormat format;
  @Nullable HostKind host;
  boolean optimize;
  final List<Path> importPath = new ArrayList<>();
  boolean makesObject;
  boolean debug;
  @Nullable String device;
  @Nullable String entry;
  @Nullable Path projectFile;
  final LinkerOptions linker = new LinkerOptions();
  final SourceOptions language = new SourceOptions();
  final BoardOptions memory = new BoardOptions();
  final LayoutOptions layout = new LayoutOptions();
  final ReportOptions reports = new ReportOptions();
  private final CcArguments cc = new CcArguments();

  @Override
  public void declare(Options options) {
    super.declare(options);
    options.about(
        "Compiles C, Modula-2 and QBE IL.",
        CcArguments.HELP
            + "%n  Also -E -S -fsyntax-only -M -MM -MD -MMD -MF -MT -MQ -MP.%n%nExample:%n "
            + " opwright compile --isa rv32im examples/modula2/Hello.mod -o hello");
    options.parameters(
        "SRC",
        "0..*",
        Path.class,
        given,
        "The .c, .mod and .ssa files, and assembly, objects and archives; otherwise the"
            + " project's. Imported modules are found by name.");
    options.value(
        "--isa ISA",
        String.class,
        it -> isa = it,
        "A bundled processor's name, or the path of a description. Without it, IL is written.");
    options.value(
        "-o --output OUT",
        Path.class,
        it -> output = it,
        "The file to write; otherwise a.out, or for text, standard output.");
    options.value(
        "--emit il|asm",
        Emit.class,
        it -> emit = it,
        "Writes the whole program as QBE IL or as assembly.");
    options.value(
        "--format F",
        ImageFormat.class,
        it -> format = it,
        "As for asm; if the ending of OUT does not tell, elf for Linux and otherwise bin.");
    options.value(
        "--host linux|cpm|bare",
        HostKind.class,
        it -> host = it,
        "What the program runs on; cpm for a .com file, and else linux if the description knows"
            + " it.");
    options.flag("-O --optimize", it -> optimize = it, "Optimises the IL that is written.");
    options.values(
        "-I DIR", Path.class, importPath, "Also looks in this folder for headers and imports.");
    options.flag(
        "-c",
        it -> makesObject = it,
        "Writes relocatable objects, as an OUT that ends in .o does.");
    options.flag(
        "-g --debug",
        it -> debug = it,
        "Writes source lines and functions, as DWARF, into an object or an ELF file.");
    options.value(
        "--device NAME",
        String.class,
        it -> device = it,
        "A memory map and host from the description.");
    options.value(
        "--entry NAME",
        String.class,
        it -> entry = it,
        "Where the program starts; otherwise at _start.");
    options.value(
        "--project FILE",
        Path.class,
        it -> projectFile = it,
        "The project file; otherwise opwright.toml, here or beside the first source.");
    options.include(linker);
    options.include(language);
    options.include(memory);
    options.include(layout);
    options.include(reports);
  }

  @Override
  List<String> prepare(List<String> arguments) {
    return cc.take(arguments);
  }

  @Override
  int run(Terminal terminal) {
    var source = new AssemblerOptions();
    source.projectFile = projectFile;
    source.device = device;
    source.includeFolders = importPath.stream().filter(Files::isDirectory).toList();
    Project project =
        projectFile != null || Compiling.usesProject(given) ? source.project(given) : Project.NONE;
    List<Path> inputs =
        given.isEmpty() && linker.namesArchives()
            ? given
            : AssemblerOptions.sources(given, project);
    var job =
        new Compiling(inputs, project, importPath, debug, cc, language, linker, memory, terminal);
    String processor = isa != null ? isa : project.isa().orElse(null);
    if (output != null && Files.exists(output)) {
      protectInputs(output);
    }
    if (emit == null && format == null && output != null && cc.stage == null && !makesObject) {
      emit =
          switch (ImageFiles.ending(output)) {
            case "ssa" -> Emit.IL;
            case "s", "asm" -> Emit.ASM;
            default -> null;
          };
      makesObject = LayoutOptions.isObject(output);
    }
    checkOptions(job, processor != null);
    NativeBuild build = null;
    if (processor != null) {
      Processor target = Descriptions.load(processor);
      if (host == null
          && device == null
          && !memory.isGiven()
          && output != null
          && ImageFiles.ending(output).equals("com")
          && target.description().sections().containsKey(HostKind.CPM.section())) {
        host = HostKind.CPM;
      }
      Assembler assembler =
          source.assembler(target, project).keepLines(reports.wantsListing(project));
      Optional.ofNullable(entry).ifPresent(assembler.linking()::entry);
      build = job.forProcessor(target, host, assembler, device != null);
    }
    var outputs =
        new CompileOutputs(job, build == null ? job.il() : build.il(), output, new OutputSet());
    make(build, outputs);
    if (!terminal.diagnostics().hasErrors()) {
      outputs.files().write();
    }
    return SUCCESS;
  }

  private void make(@Nullable NativeBuild build, CompileOutputs outputs) {
    List<Path> inputs = outputs.job().inputs();
    if (cc.stage == CcArguments.Stage.RULES || cc.stage == CcArguments.Stage.PREPROCESS) {
      outputs.preprocess();
    } else if (cc.stage == CcArguments.Stage.CHECK) {
      inputs.forEach(it -> outputs.il().check(List.of(it)));
    } else if (build == null || emit == Emit.IL) {
      outputs
          .il()
          .text(inputs, optimize || cc.optimizes())
          .ifPresent(it -> outputs.addText(output, it));
    } else if (emit == Emit.ASM) {
      build.assembly(inputs).ifPresent(it -> outputs.addText(output, it));
    } else if (cc.stage == CcArguments.Stage.ASSEMBLY) {
      outputs.addAssembly(build);
    } else if (makesObject) {
      outputs.addObjects(build);
    } else {
      addProgram(build, outputs);
    }
  }

  /** Even where a project file does not apply, it and its sources must not be replaced. */
  private void protectInputs(Path file) {
    given.forEach(Inputs::note);
    try {
      var _ = new AssemblerOptions().project(given);
    } catch (Refusal _) {
      // The project file itself has been noted.
    }
    OutputSet.check(file);
  }

  private void checkOptions(Compiling job, boolean hasProcessor) {
    boolean namesImage =
        cc.stage == CcArguments.Stage.ASSEMBLY
            || cc.stage == null
                && (makesObject
                    || emit == null && output != null && ImageFormat.ofFile(output).isPresent());
    if (!hasProcessor
        && (emit == Emit.ASM || format != null || host != null || device != null || namesImage)) {
      throw new Misuse("no processor is named", "add --isa");
    } else if (optimize && language.noOptimize) {
      throw new Misuse("--optimize and --no-optimize exclude each other", null);
    }
    job.requireEffect(this, hasProcessor);
    forbid("when compiling", "--timer", "--banks");
    if (host == HostKind.LINUX) {
      forbidAll("under Linux", BoardOptions.class);
    }
    if (makesObject || cc.stage != null) {
      forbid(makesObject ? "on an object" : "with -E, -S, -M or -fsyntax-only", "--emit");
    }
    if (!hasProcessor || emit != null || makesObject || cc.stage != null) {
      requireOnlySources(job);
    }
    if (!job.actsAsCc()) {
      checkWithoutC(job, hasProcessor);
    }
  }

  private void requireOnlySources(Compiling job) {
    for (Path file : job.inputs()) {
      boolean isTaken =
          IlBuild.accepts(file)
              || cc.stage != null
                  && (CSources.isPreprocessedAssembly(file)
                      || file.toString().endsWith(".h")
                          && cc.stage.compareTo(CcArguments.Stage.CHECK) < 0)
              || makesObject
                  && cc.stage == null
                  && SourceRun.accepts(file.toString())
                  && NativeBuild.isAssembly(file);
      if (!isTaken && (job.actsAsCc() || SourceRun.accepts(file.toString()))) {
        throw new Misuse(
            file + " cannot be used when nothing is linked",
            NativeBuild.isAssembly(file) ? "make an object of assembly with -c" : null);
      }
    }
  }

  private void checkWithoutC(Compiling job, boolean hasProcessor) {
    if (makesObject) {
      forbid("on an object", "--format", "--rom", "--ram", "--device");
      forbidAll("on an object", LayoutOptions.class);
    }
    if (!hasProcessor || emit != null || makesObject || cc.stage != null) {
      forbidAll("when nothing is linked", LinkerOptions.class);
      forbidAll("when nothing is linked", ReportOptions.class);
      forbid("when nothing is linked", "--entry", "--device");
    }
    if (!hasProcessor || emit != null) {
      forbid("when text is written", "--format", "--debug");
      forbidAll("when text is written", LayoutOptions.class);
    }
    if (!hasProcessor || emit == Emit.IL) {
      forbid("when IL is written", "--no-optimize", "--host");
      forbidAll("when IL is written", BoardOptions.class);
    }
    if (!SourceOptions.applyTo(job.inputs())) {
      forbid("on IL", "-I");
      forbidAll("on IL", SourceOptions.class, "--no-optimize", "--no-checks");
      if (!hasProcessor || emit == Emit.IL) {
        forbid("on IL", "--no-checks");
      }
    }
  }

  private void addProgram(NativeBuild build, CompileOutputs outputs) {
    Compiling job = outputs.job();
    Project project = job.project();
    Path file = ReportOptions.either(output, project, "output").orElse(Path.of("a.out"));
    ImageFormat asked = format != null ? format : project.format().orElse(null);
    ImageFormat chosen = LayoutOptions.formatOf(file, asked, build.backend().usualFormat());
    if (!job.actsAsCc()) {
      linker.requireDebugEffect(chosen, this);
    }
    boolean mustLink = linker.needLinker() || entry != null || reports.isGiven(project);
    if (build.program(linker.withLibrariesOfCc(job.inputs()), chosen, mustLink).orElse(null)
        instanceof NativeBuild.Built(Image image, var link)) {
      layout.requireEffect(
          chosen,
          link == null
              ? List.of()
              : reports.addTo(outputs.files(), link, project, layout, asked, file),
          project);
      chosen.addTo(outputs.files(), image, layout.forFile(file, chosen, project, true), file);
      outputs.addRules(file, file, job.inputs());
    }
  }
}
