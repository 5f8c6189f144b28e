package dev.opwright.cli;

import dev.opwright.images.Cells;
import dev.opwright.images.ElfTarget;
import dev.opwright.images.Image;
import dev.opwright.images.ImageCode;
import dev.opwright.images.ImageFiles;
import dev.opwright.isa.Processor;
import dev.opwright.isa.model.Description;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * The image that {@code run} or {@code dis} is given.
 *
 * @param raw whether the file is plain bytes, whatever it looks like
 * @param origin where the user places raw bytes
 */
record ImageInput(Path file, boolean raw, @Nullable Long origin) {
  /** Refuses a file that is made for another processor. */
  Image read(Processor processor, long usualOrigin) {
    if (origin != null) {
      Numbers.requireAddress("--origin", origin, processor);
    }
    var code = processor.description().code();
    var cells = new Cells(code.cellBits(), code.order());
    byte[] bytes = ImageFiles.readBytes(file);
    Image image = raw ? null : ImageFiles.structured(file, bytes, cells).orElse(null);
    if (image == null) {
      return ImageFiles.raw(file.toString(), bytes, cells, origin != null ? origin : usualOrigin);
    } else if (origin != null) {
      throw Subcommand.Misuse.noEffect("--origin", "on " + file + ", which has its own addresses");
    }
    Optional<String> mismatch = image.elf().flatMap(elf -> mismatch(elf, image, processor));
    if (mismatch.isPresent()) {
      throw ImageCode.WRONG_KIND.refusal(
          file + " is " + mismatch.get(), "name its processor with --isa");
    }
    return image;
  }

  private static Optional<String> mismatch(ElfTarget elf, Image image, Processor processor) {
    Description description = processor.description();
    OptionalLong machine = description.section("elf").number("machine");
    // Only our own language can state a machine.
    if (machine.isEmpty()
        && !description.sources().stream().allMatch(it -> it.name().endsWith(".isa"))) {
      return Optional.empty();
    }
    String name = description.name();
    int bits = description.code().addressBits();
    if (elf.machine() != machine.orElse(0)) {
      return Optional.of(
          "for ELF machine %s, and %s %s"
              .formatted(
                  elf.machine(),
                  name,
                  machine.isEmpty()
                      ? "has no `elf { machine: " + elf.machine() + " }`"
                      : "is " + machine.getAsLong()));
    } else if ((elf.bits() == 64) != (bits > 32)) {
      return Optional.of(
          "a %s-bit ELF file, and %s has %s-bit addresses".formatted(elf.bits(), name, bits));
    } else if (image.cells().order() != description.code().order()) {
      boolean big = image.cells().order() == ByteOrder.BIG_ENDIAN;
      return Optional.of(
          "%s-endian, and %s has the other byte order".formatted(big ? "big" : "little", name));
    }
    return Optional.empty();
  }

  /** As {@link #read}, and refuses an ELF file that would first need linking or relocation. */
  Image readProgram(Processor processor, long usualOrigin) {
    Image image = read(processor, usualOrigin);
    return switch (image.elf().map(ElfTarget::kind).orElse(ElfTarget.Kind.EXECUTABLE)) {
      case EXECUTABLE -> image;
      case OBJECT ->
          throw ImageCode.WRONG_KIND.refusal(
              file + " is a relocatable object, not a program", "link it first");
      case DYNAMIC ->
          throw ImageCode.WRONG_KIND.refusal(
              file + " is dynamically linked", "link it with -static");
      case SHARED ->
          throw ImageCode.WRONG_KIND.refusal(
              file + " is a shared library or a position-independent program",
              "link a program with -static -no-pie");
    };
  }
}
