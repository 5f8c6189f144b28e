package dev.opwright.assembler.elf;

import dev.opwright.assembler.gather.Relaxation;
import dev.opwright.assembler.object.ObjectDecoder;
import dev.opwright.assembler.object.ObjectFile;
import dev.opwright.assembler.object.Regions;
import dev.opwright.assembler.text.Places;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.images.ImageCode;
import dev.opwright.images.elf.Elf;
import dev.opwright.images.elf.ElfFile;
import dev.opwright.isa.Processor;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.encode.Encoding;
import dev.opwright.isa.encode.Lengths;
import dev.opwright.isa.encode.Match;
import dev.opwright.isa.model.AddressMap;
import dev.opwright.isa.model.Description;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Reads the objects of one link. */
public final class ObjectReader {
  /** A statement that may be shortened: its bytes with the target 0 ahead, and its open form. */
  @SuppressWarnings("ArrayRecordComponent")
  record Relaxed(byte[] bytes, Match match, Lengths lengths) {}

  final Processor processor;
  final Regions regions;
  final Diagnostics findings;
  final Places places;
  final RelocationKinds kinds;
  final boolean withNotes;
  final boolean scripted;
  final long functionBits;
  private final Map<RelocationKind.Field, Map<Form, Integer>> slots = new IdentityHashMap<>();
  private final Map<Boolean, List<Relaxed>> relaxed = new HashMap<>();

  /** {@code withNotes} keeps the sections that are not loaded, such as debug information. */
  public ObjectReader(
      Processor processor,
      Regions regions,
      Diagnostics findings,
      Places places,
      boolean withNotes,
      boolean scripted) {
    this.processor = processor;
    this.regions = regions;
    this.findings = findings;
    this.places = places;
    this.kinds = new RelocationKinds(processor.description());
    kinds.check(processor);
    this.withNotes = withNotes;
    this.scripted = scripted;
    this.functionBits = AddressMap.of(processor.description()).functionBits();
  }

  public static ElfFile open(String name, ByteBuffer bytes) {
    return new ElfFile(
        bytes,
        reason ->
            ImageCode.BAD_ELF.refusal(name + " is no valid object: " + reason, "build it again"));
  }

  /** The global names that an object defines, for an archive without a table of them. */
  public static List<String> definedIn(ElfFile file) {
    return definedIn(file, true);
  }

  public static List<String> definedIn(ElfFile file, boolean withWeak) {
    return file.sections.stream()
        .filter(it -> it.type() == Elf.SHT_SYMTAB)
        .flatMap(it -> file.symbols(it).stream())
        .filter(it -> it.binding() != Elf.STB_LOCAL && it.section() != 0)
        .filter(it -> withWeak || it.binding() != Elf.STB_WEAK)
        .map(ElfFile.Entry::name)
        .toList();
  }

  public ObjectFile read(String name, ByteBuffer bytes) {
    ElfFile file = open(name, bytes);
    Description description = processor.description();
    var facts = description.section("elf");
    if (file.type != Elf.ET_REL) {
      throw ImageCode.WRONG_KIND.refusal(
          name
              + " is "
              + (file.type == Elf.ET_DYN ? "a shared library" : "a whole program")
              + ", not an object",
          "only objects and archives of them can be linked");
    } else if (file.machine != facts.number("machine").orElse(0)
        || file.wide != description.code().addressBits() > 32
        || file.order != description.code().order()) {
      throw ImageCode.WRONG_KIND.refusal(
          "%s is a %s-endian %d-bit object for ELF machine %d, not for %s"
              .formatted(
                  name,
                  file.order == ByteOrder.BIG_ENDIAN ? "big" : "little",
                  file.wide ? 64 : 32,
                  file.machine,
                  description.name()),
          "build it for this processor");
    } else if ((file.flags
            & ~(facts.number("flags").orElse(0) | facts.number("other_flags").orElse(0)))
        != 0) {
      throw ImageCode.WRONG_KIND.refusal(
          "%s has the ELF flags %#x, but %s has only %#x"
              .formatted(name, file.flags, description.name(), facts.number("flags").orElse(0)),
          "it needs an extension or an ABI that this processor lacks; build it for this one");
    }
    if (OwnSection.find(file) instanceof ByteBuffer own) {
      var decoder = new ObjectDecoder(own, processor, regions, withNotes, file::malformed);
      if (description.includes(decoder.processorName())) {
        return decoder.decode(name, places);
      } else if (!kinds.areStandard()) {
        throw ImageCode.WRONG_KIND.refusal(
            name
                + " is an object for "
                + decoder.processorName()
                + ", not for "
                + description.name(),
            "build it for this processor");
      }
    }
    return new StandardObject(this, name, file).read();
  }

  int slotOf(RelocationKind.Field field, Form form) {
    return slots
        .computeIfAbsent(field, _ -> new IdentityHashMap<>())
        .computeIfAbsent(form, _ -> field.slotIn(form, processor));
  }

  /** An object that lacks one of the description's flags gets no form that an option allows. */
  List<Relaxed> relaxed(ElfFile file) {
    return relaxed.computeIfAbsent(
        file.flags == processor.description().section("elf").number("flags").orElse(0),
        hasAll -> {
          Set<String> all =
              processor.description().assembly().options().stream()
                  .map(Description.Option::name)
                  .collect(Collectors.toSet());
          var found = new ArrayList<Relaxed>();
          if (Relaxation.of(processor.description()) instanceof Relaxation relaxation) {
            for (String statement : relaxation.statements()) {
              String text = statement.replace("{}", "0");
              if (processor.encoder().encode(text, 0, all) instanceof Encoding.Bytes(byte[] bytes)
                  && processor.matcher().match(relaxation.open(text), hasAll ? Set.of() : all)
                      instanceof Match match) {
                found.add(new Relaxed(bytes, match, processor.encoder().lengths(match)));
              }
            }
          }
          return found;
        });
  }
}
