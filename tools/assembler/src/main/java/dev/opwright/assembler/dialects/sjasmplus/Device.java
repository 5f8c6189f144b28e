package dev.opwright.assembler.dialects.sjasmplus;

import dev.opwright.assembler.object.Paging;
import dev.opwright.images.zx.BasicState;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A machine's memory: pages, which the slots of the address space show. */
final class Device {
  /** What happens at the end of a slot. */
  enum Guard {
    NONE,
    ERROR,
    WARNING,
    WRAP
  }

  /** A shape of memory. */
  record Model(String name, int slotSize, int pageCount, List<Integer> firstPages) {
    static final String KNOWN =
        "ZXSPECTRUM48, ZXSPECTRUM128 to 8192, ZXSPECTRUMNEXT, NOSLOT64K, AMSTRADCPC464,"
            + " AMSTRADCPC6128, AMSTRADCPCPLUS and NONE";

    /** The predefined one of a name in capitals; null if there is none. */
    static @Nullable Model named(String name) {
      List<Integer> inOrder = List.of(0, 1, 2, 3);
      return switch (name) {
        case "ZXSPECTRUM48", "AMSTRADCPC464" -> new Model(name, 0x4000, 4, inOrder);
        case "AMSTRADCPC6128" -> new Model(name, 0x4000, 8, inOrder);
        case "AMSTRADCPCPLUS" -> new Model(name, 0x4000, 32, inOrder);
        case "ZXSPECTRUMNEXT" -> new Model(name, 0x2000, 224, List.of(14, 15, 10, 11, 4, 5, 0, 1));
        case "NOSLOT64K" -> new Model(name, 0x10000, 32, List.of(0));
        default ->
            name.matches("ZXSPECTRUM(128|256|512|1024|2048|4096|8192)")
                ? new Model(
                    name,
                    0x4000,
                    Integer.parseInt(name.replaceAll("\\D", "")) / 16,
                    List.of(7, 5, 2, 0))
                : null;
      };
    }

    /** Whether it is a Spectrum whose memory starts as BASIC leaves it. */
    boolean hasBasic() {
      return name.matches("ZXSPECTRUM\\d+") && named(name) != null;
    }
  }

  final Model model;

  /** -1 if the memory starts with zeros. */
  final int ramtop;

  final int[] pages;
  final Guard[] guards;

  /** The slot that {@code PAGE} changes. */
  int slot;

  Device(Model model, int ramtop) {
    this.model = model;
    this.ramtop = model.hasBasic() ? ramtop : -1;
    pages = model.firstPages.stream().mapToInt(it -> it).toArray();
    guards = new Guard[pages.length];
    Arrays.fill(guards, Guard.NONE);
    slot = pages.length - 1;
  }

  Paging paging() {
    return new Paging(
        model.slotSize,
        Arrays.stream(pages).boxed().toList(),
        model.firstPages,
        IntStream.range(0, pages.length)
            .filter(it -> guards[it] == Guard.WRAP)
            .boxed()
            .collect(Collectors.toSet()),
        true);
  }

  /** All its pages in a row, as they are before the source writes to them. */
  byte[] freshMemory() {
    byte[] memory = new byte[model.slotSize * model.pageCount];
    var first = new Paging(model.slotSize, model.firstPages, model.firstPages, Set.of(), false);
    if (ramtop >= 0) {
      BasicState.write(
          ramtop,
          (address, bytes) ->
              first
                  .cut(address, bytes.length)
                  .forEach(
                      part ->
                          System.arraycopy(
                              bytes,
                              part.from(),
                              memory,
                              first.offsetOf(part.page(), part.address()),
                              part.length())));
    }
    return memory;
  }
}
