package dev.opwright.driver;

import dev.opwright.assembler.Assembler;
import dev.opwright.assembler.Assembly;
import dev.opwright.backend.Backend;
import dev.opwright.backend.platform.BoardMap;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.emulator.hosts.HostKind;
import dev.opwright.emulator.hosts.Launch;
import dev.opwright.images.Image;
import dev.opwright.images.ImageFormat;
import dev.opwright.isa.Processor;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Compiles Modula-2 and IL files for a described processor. Each result is empty after an error.
 */
public record NativeBuild(Backend backend, BuildOptions options, Diagnostics findings) {
  /** The host is a bare board if that is named or has a map, and else Linux if there is one. */
  public static NativeBuild of(
      Processor processor,
      @Nullable HostKind host,
      @Nullable BoardMap map,
      BuildOptions options,
      Diagnostics findings) {
    BoardMap board =
        host == HostKind.LINUX
            ? null
            : map == null && host == HostKind.BARE ? BoardMap.AS_DESCRIBED : map;
    return new NativeBuild(
        Backend.of(processor, board).debugInformation(options.debug()), options, findings);
  }

  /** The build of the IL, at this processor's sizes. */
  public IlBuild il() {
    return new IlBuild(
        options.forTarget(backend.intBits(), backend.pointerBits(), backend.byteOrder()), findings);
  }

  public Optional<String> assembly(List<Path> sources) {
    return il().part(sources).map(it -> backend.assembly(it, options.optimize(), options.checks()));
  }

  public Optional<byte[]> object(List<Path> sources) {
    return il().part(sources).map(it -> backend.object(it, options.optimize(), options.checks()));
  }

  /**
   * Compiles the files that are Modula-2 or IL, and links them with the others, which are assembly,
   * objects and archives.
   */
  public Optional<Image> link(List<Path> files, ImageFormat format, Assembler linker) {
    List<Path> sources = files.stream().filter(IlBuild::accepts).toList();
    if (!sources.isEmpty()) {
      object(sources).ifPresent(it -> linker.linking().object(sources.getFirst().toString(), it));
    }
    if (findings.hasErrors()) {
      return Optional.empty();
    }
    // With no format, a program that is to be run keeps its symbols and lines.
    if (!options.debug() || format == ImageFormat.ELF) {
      linker.format(format);
    }
    Assembly program =
        linker
            .debugInformation(options.debug())
            .assembleFiles(files.stream().filter(it -> !IlBuild.accepts(it)).toList());
    findings.addAll(program.findings());
    return program.succeeded() ? Optional.of(program.image()) : Optional.empty();
  }

  public Optional<Image> image(List<Path> sources, ImageFormat format) {
    return il().whole(sources)
        .map(it -> backend.image(it, options.optimize(), options.checks(), format));
  }

  /**
   * Gives a launch the host that was compiled for. As on the interpreter, a program under Linux may
   * open files below the working folder, unless another is granted.
   */
  public Launch prepare(Launch launch, @Nullable Path folder) {
    return backend.isForLinux()
        ? launch.host(HostKind.LINUX).folder(folder != null ? folder : Path.of("").toAbsolutePath())
        : launch.host(HostKind.BARE);
  }
}
