package dev.opwright.assembler.decide;

import dev.opwright.assembler.AsmCode;
import dev.opwright.assembler.program.Deferred;
import dev.opwright.assembler.program.Fragment;
import dev.opwright.assembler.program.Instruction;
import dev.opwright.assembler.program.Program;
import dev.opwright.assembler.program.Section;
import dev.opwright.assembler.program.Tail;
import dev.opwright.assembler.program.Values;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.images.Cells;
import dev.opwright.isa.encode.Encoding;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.LongFunction;

/**
 * Finds the 16-bit words that hold relocatable addresses, by assembling at a second address too.
 */
final class Relocations {
  /** Bytes that depend on names. */
  private record Item(Text place, long address, LongFunction<byte[]> bytesWhenMoved) {}

  private final Program program;
  private final List<Item> items = new ArrayList<>();

  private Relocations(Program program) {
    this.program = program;
  }

  /** The addresses of those words, or of their upper bytes. Other changes add a warning. */
  static List<Long> find(Program program, List<Diagnostic> warnings) {
    return new Relocations(program).compare(warnings);
  }

  private List<Long> compare(List<Diagnostic> warnings) {
    collect();
    int distance = program.relocatesPages ? 0x200 : 0x201;
    List<byte[]> here = items.stream().map(item -> item.bytesWhenMoved.apply(0)).toList();
    program.evaluator.relocate(distance);
    var found = new ArrayList<Long>();
    for (int index = 0; index < items.size(); index++) {
      Item item = items.get(index);
      byte[] before = here.get(index);
      byte[] after = item.bytesWhenMoved.apply(distance);
      int at = Arrays.mismatch(before, after);
      int last = program.relocatesPages ? at : at + 1;
      if (at >= 0
          && last < Math.min(before.length, after.length)
          && change(before, after, at) == distance) {
        found.add(item.address + at);
      } else if (at >= 0) {
        warnings.add(
            item.place.finding(
                AsmCode.AMBIGUOUS,
                "this changes with the address in a way that the relocation table cannot hold"));
      }
    }
    program.evaluator.relocate(0);
    Collections.sort(found);
    return found;
  }

  private long change(byte[] before, byte[] after, int at) {
    if (program.relocatesPages) {
      return (long) (after[at] - before[at] & 0xFF) << 8;
    }
    var words = new Cells(16, program.description.code().order());
    return words.get(after, at) - words.get(before, at) & 0xFFFF;
  }

  private void collect() {
    for (Deferred work : program.deferred) {
      Fragment fragment = work.fragment();
      if (fragment.relocatable && work instanceof Deferred.Code code) {
        add(code.instruction(), fragment.addressAt(code.position()));
      } else if (fragment.relocatable && work instanceof Deferred.Data data) {
        items.add(new Item(data.place(), fragment.addressAt(data.position()), _ -> bytesOf(data)));
      }
    }
    for (Section section : program.sections) {
      for (Fragment fragment : section.fragments) {
        if (fragment.relocatable && fragment.tail instanceof Tail.Growing growing) {
          add(growing.instruction, fragment.addressAt(fragment.to));
        }
      }
    }
  }

  private byte[] bytesOf(Deferred.Data data) {
    Section section = data.fragment().section;
    byte[] bytes = new byte[data.cells() * section.cellBytes];
    Values.put(
        section.area.cells(), bytes, 0, data.cells(), program.evaluator.evaluate(data.value()));
    return bytes;
  }

  private void add(Instruction instruction, long address) {
    LongFunction<byte[]> encode =
        distance -> {
          long[] values = instruction.values(program.evaluator);
          Encoding result =
              program.encodings.encode(
                  instruction, values, address + distance, 0, new ArrayList<>());
          return result instanceof Encoding.Bytes(byte[] bytes) ? bytes : new byte[0];
        };
    items.add(new Item(instruction.place(), address, encode));
  }
}
