package dev.opwright.assembler.elf;

import dev.opwright.images.elf.ElfFile;
import java.util.Optional;

/** Finds the source line of a place in an object, for a finding. */
final class ObjectLines {
  private ObjectLines() {}

  /** As {@code FILE:LINE}, if the object has debug information. */
  static Optional<String> find(RelocationKinds kinds, ElfFile file, int section, long offset) {
    return Optional.empty();
  }
}
