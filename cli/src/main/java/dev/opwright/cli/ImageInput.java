package dev.opwright.cli;

import dev.opwright.diagnostics.Refusal;
import dev.opwright.images.Cells;
import dev.opwright.images.ElfTarget;
import dev.opwright.images.Image;
import dev.opwright.images.ImageCode;
import dev.opwright.images.ImageFiles;
import dev.opwright.images.elf.Archive;
import dev.opwright.images.elf.ElfFile;
import dev.opwright.isa.Processor;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.model.AddressMap;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.model.Section;
import dev.opwright.readers.Catalog;
import dev.opwright.readers.Descriptions;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The image that {@code run} or {@code dis} is given.
 *
 * @param raw whether the file is plain bytes, whatever it looks like
 * @param origin where the user places raw bytes
 */
record ImageInput(Path file, boolean raw, @Nullable Long origin) {
  /** An object of an archive, or with no name, the file itself. */
  record Member(@Nullable String name, Image image) {}

  /** The bundled processor that an ELF file, or the first one in an archive, is made for. */
  Processor processor() {
    byte[] bytes = ImageFiles.readBytes(file);
    if (!raw && Archive.recognises(bytes)) {
      bytes = objects(bytes).stream().findFirst().map(ImageInput::bytesOf).orElse(bytes);
    }
    if (raw || !ElfFile.recognises(ByteBuffer.wrap(bytes))) {
      throw new Subcommand.Misuse(
          file + " does not say what processor it is for", "name its processor with --isa");
    }
    Image image = ImageFiles.elf(file.toString(), bytes, Cells.BYTES);
    ElfTarget elf = image.elf().orElseThrow();
    // Machine 0 is what every description without a number writes.
    List<String> names =
        elf.machine() == 0
            ? List.of()
            : Catalog.forElf(elf.machine(), elf.bits(), elf.attributes());
    for (String name : names) {
      Processor processor = Descriptions.load(name);
      Section stated = processor.description().section("elf");
      // Without attributes, the flags and the code itself must show what is needed.
      boolean says = !Catalog.needed(processor, elf.attributes()).isEmpty();
      boolean hasFlags = (elf.flags() & ~stated.number("flags").orElse(0)) == 0;
      if (mismatch(elf, image, processor).isEmpty()
          && (says || hasFlags || name.equals(names.getLast()))) {
        return says || !stated.entries().containsKey("attributes") || decodes(image, processor)
            ? processor
            : Descriptions.load(Catalog.fullest(name));
      }
    }
    throw new Subcommand.Misuse(
        "no bundled processor is known to suit %s, which is for ELF machine %s"
            .formatted(file, elf.machine()),
        "name its processor with --isa");
  }

  private static boolean decodes(Image image, Processor processor) {
    for (var section : image.sections()) {
      byte[] code =
          section.contents().permissions().execute() ? section.contents().bytes() : new byte[0];
      for (int at = 0; at < code.length; ) {
        Form form = processor.decoder().form(code, at, code.length);
        if (form == null) {
          return false;
        }
        at += form.cells() * processor.description().code().cellBytes();
      }
    }
    return true;
  }

  /** The objects of an archive, or else what {@link #read} gives. */
  List<Member> members(Processor processor) {
    byte[] bytes = ImageFiles.readBytes(file);
    if (raw || !Archive.recognises(bytes)) {
      return List.of(new Member(null, read(file.toString(), bytes, processor, 0)));
    }
    return objects(bytes).stream()
        .map(it -> new Member(it.name, read(file + "(" + it.name + ")", bytesOf(it), processor, 0)))
        .toList();
  }

  private List<Archive.Member> objects(byte[] bytes) {
    Function<String, Refusal> unusable =
        reason ->
            ImageCode.WRONG_KIND.refusal(
                file + " is an archive that cannot be listed: " + reason,
                "name an object file, or add --raw");
    List<Archive.Member> members = Archive.read(bytes, unusable).members();
    for (Archive.Member member : members) {
      if (!ElfFile.recognises(member.data)) {
        throw unusable.apply(member.name + " is no ELF object");
      }
    }
    if (members.isEmpty()) {
      throw unusable.apply("it is empty");
    }
    return members;
  }

  private static byte[] bytesOf(Archive.Member member) {
    byte[] bytes = new byte[member.data.limit()];
    member.data.get(0, bytes);
    return bytes;
  }

  /** Refuses a file that is made for another processor. */
  Image read(Processor processor, long usualOrigin) {
    return read(file.toString(), ImageFiles.readBytes(file), processor, usualOrigin);
  }

  private Image read(String name, byte[] bytes, Processor processor, long usualOrigin) {
    if (origin != null) {
      Numbers.requireAddress("--origin", origin, processor);
    }
    var code = processor.description().code();
    var cells = new Cells(code.cellBits(), code.order());
    Image image =
        raw
            ? null
            : ElfFile.recognises(ByteBuffer.wrap(bytes))
                ? ImageFiles.elf(name, bytes, cells)
                : ImageFiles.structured(file, bytes, cells).orElse(null);
    if (image == null) {
      return ImageFiles.raw(file.toString(), bytes, cells, origin != null ? origin : usualOrigin);
    } else if (origin != null) {
      throw Subcommand.Misuse.noEffect("--origin", "on " + file + ", which has its own addresses");
    }
    Optional<String> mismatch = image.elf().flatMap(elf -> mismatch(elf, image, processor));
    if (mismatch.isPresent()) {
      throw ImageCode.WRONG_KIND.refusal(
          name + " is " + mismatch.get(), "name its processor with --isa");
    }
    return image.withFunctionBits(AddressMap.of(processor.description()).functionBits(), false);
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

  /** As {@link #read}, and refuses an ELF file that is no program. */
  Image readProgram(Processor processor, long usualOrigin) {
    Image image = read(processor, usualOrigin);
    return switch (image.elf().map(ElfTarget::kind).orElse(ElfTarget.Kind.EXECUTABLE)) {
      case EXECUTABLE, DYNAMIC -> image;
      case OBJECT ->
          throw ImageCode.WRONG_KIND.refusal(
              file + " is a relocatable object, not a program", "link it first");
      case SHARED -> {
        if (image.entry().isEmpty()
            || image.segments().stream().noneMatch(it -> it.address() == 0)) {
          throw ImageCode.WRONG_KIND.refusal(
              file + " is a shared library", "name a program that uses it");
        }
        yield image;
      }
    };
  }
}
