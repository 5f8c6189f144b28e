package dev.opwright.emulator.hosts;

import dev.opwright.emulator.EmulatorCode;
import dev.opwright.images.ElfTarget;
import dev.opwright.images.Image;
import dev.opwright.images.ImageFiles;
import dev.opwright.images.Segment;
import dev.opwright.images.Symbol;
import dev.opwright.isa.state.Memory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A program as Linux places it, and the dynamic loader that it names.
 *
 * @param bias how far the program has been moved, if it is position-independent
 */
record ProcessImage(Image program, long bias, @Nullable Image loader) {
  private static final long NARROW_BASE = 1L << 30;
  private static final long WIDE_BASE = 1L << 38;

  static ProcessImage of(Image image, Memory memory, @Nullable Sysroot sysroot) {
    ElfTarget elf = image.elf().orElse(null);
    if (elf == null || elf.kind() == ElfTarget.Kind.EXECUTABLE || image.segments().isEmpty()) {
      return new ProcessImage(image, 0, null);
    }
    long base = memory.addressBits() > 40 ? WIDE_BASE : NARROW_BASE;
    long bias = image.segments().getFirst().address() == 0 ? base : 0;
    if (elf.interpreter().isEmpty()) {
      return new ProcessImage(moved(image, bias), bias, null);
    }
    Image loader = readLoader(image, elf, sysroot);
    return new ProcessImage(moved(image, bias), bias, loader);
  }

  private static Image readLoader(Image image, ElfTarget elf, @Nullable Sysroot sysroot) {
    Path file;
    try {
      file = sysroot == null ? null : sysroot.resolve(sysroot.root, elf.interpreter(), true);
    } catch (IOException | Errno _) {
      file = null;
    }
    if (file == null || !Files.isRegularFile(file)) {
      throw EmulatorCode.BAD_IMAGE.refusal(
          "the program is dynamically linked, and its loader %s is %s"
              .formatted(
                  elf.interpreter(), sysroot == null ? "in no sysroot" : "not in " + sysroot.root),
          "name the folder that holds it with --sysroot, or link with -static");
    }
    Image loader = ImageFiles.elf(file.toString(), ImageFiles.readBytes(file), image.cells());
    ElfTarget own = loader.elf().orElseThrow();
    if (own.machine() != elf.machine()
        || own.bits() != elf.bits()
        || own.kind() != ElfTarget.Kind.SHARED
        || loader.segments().isEmpty()) {
      throw EmulatorCode.BAD_IMAGE.refusal(
          file + " is no dynamic loader for this program's processor", "name another --sysroot");
    }
    return loader;
  }

  /** Without its line table, which would name the old addresses. */
  static Image moved(Image image, long bias) {
    if (bias == 0) {
      return image;
    }
    var segments = new ArrayList<Segment>();
    for (Segment it : image.segments()) {
      segments.add(
          Segment.of(it.address() + bias, it.bytes())
              .withZeroFill(it.zeroFill())
              .withPermissions(it.permissions()));
    }
    var symbols = new ArrayList<Symbol>();
    for (Symbol it : image.symbols()) {
      long value = it.value() + (it.kind() == Symbol.Kind.CONSTANT ? 0 : bias);
      symbols.add(new Symbol(it.name(), value, it.size(), it.kind(), it.global()));
    }
    return image
        .withSegments(segments)
        .withSymbols(symbols)
        .withNotes(List.of())
        .withEntry(image.start() + bias);
  }
}
