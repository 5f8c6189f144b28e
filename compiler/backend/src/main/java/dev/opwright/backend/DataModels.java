package dev.opwright.backend;

import dev.opwright.backend.codes.BackendCode;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.il.DataModel;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.model.Section;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Reads what a description says of C's types and macros. */
final class DataModels {
  private DataModels() {}

  static DataModel of(
      Description description, int intBits, int pointerBits, ByteOrder order, boolean isBare) {
    Section abi = description.section("abi");
    DataModel usual = DataModel.of(intBits, pointerBits, order);
    int doubleBits = 8 * choice(abi, "double_size", 8, 4, 8);
    var macros = new ArrayList<String>();
    Section defines = description.section("defines");
    for (String name : new TreeSet<>(defines.entries().keySet())) {
      macros.add(name + "=" + defines.text(name, Long.toString(defines.number(name).orElse(1))));
    }
    if (isBare && !description.events().interrupts().isEmpty()) {
      macros.add("__OPWRIGHT_INTERRUPTS__");
    }
    return new DataModel(
        intBits,
        pointerBits,
        order,
        choice(abi, "signed_char", 1, 0, 1) == 1,
        doubleBits,
        8 * choice(abi, "long_double_size", doubleBits / 8, doubleBits / 8, 8, 16),
        8 * choice(abi, "wchar_size", usual.wideCharBits() / 8, 2, 4),
        choice(abi, "max_alignment", usual.maxAlignment(), 1, 2, 4, 8, 16),
        choice(abi, "short_enums", 0, 0, 1) == 1,
        macros);
  }

  private static int choice(Section abi, String key, int usual, int... allowed) {
    long value = abi.number(key).orElse(usual);
    if (abi.entries().get(key) instanceof Section.Entry entry
        && IntStream.of(allowed).noneMatch(it -> it == value)) {
      throw new Refusal(
          Diagnostic.at(
              BackendCode.BAD_ABI,
              entry.span(),
              IntStream.of(allowed)
                  .distinct()
                  .mapToObj(Integer::toString)
                  .collect(Collectors.joining(", ", "`" + key + "` is one of ", ""))));
    }
    return (int) value;
  }
}
