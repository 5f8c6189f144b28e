package dev.opwright.images;

import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/**
 * What an ELF header says of the processor. The byte order is that of the image's cells.
 *
 * @param bits the file's class, 32 or 64
 * @param headers those that a linker script asks for; otherwise they follow from the segments
 * @param executableStack whether a file that was read asks for that, as for GCC's nested functions
 * @param interpreter the path of the dynamic loader that it names, or empty
 * @param attributes its build attributes that are strings, by vendor and tag, as in "riscv 5"
 */
public record ElfTarget(
    int machine,
    int bits,
    int flags,
    Kind kind,
    List<Header> headers,
    boolean executableStack,
    String interpreter,
    Map<String, String> attributes) {
  /**
   * A program header, and the sections that it spans. Without flags, it has those of the sections.
   */
  public record Header(int type, OptionalInt flags, List<Section> sections) {}

  public ElfTarget(
      int machine, int bits, int flags, Kind kind, List<Header> headers, boolean executableStack) {
    this(machine, bits, flags, kind, headers, executableStack, "", Map.of());
  }

  public ElfTarget(int machine, int bits, int flags, Kind kind) {
    this(machine, bits, flags, kind, List.of(), false);
  }

  /** What the file is for. */
  public enum Kind {
    /** A static executable: the only kind that is complete as it is loaded. */
    EXECUTABLE,
    /** A relocatable object. */
    OBJECT,
    /** An executable that needs a dynamic linker. */
    DYNAMIC,
    /** A shared library, or a static executable that is position-independent. */
    SHARED
  }

  public ElfTarget {
    if (bits != 32 && bits != 64) {
      throw new IllegalArgumentException("ELF has 32 or 64 bits, not " + bits);
    }
  }

  ElfTarget withHeaders(List<Header> others) {
    return new ElfTarget(
        machine, bits, flags, kind, others, executableStack, interpreter, attributes);
  }

  /** That of a static executable. */
  public ElfTarget(int machine, int bits, int flags) {
    this(machine, bits, flags, Kind.EXECUTABLE);
  }
}
