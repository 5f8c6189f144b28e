package dev.opwright.il.run;

import dev.opwright.diagnostics.Refusal;
import dev.opwright.il.Aggregate;
import dev.opwright.il.Alias;
import dev.opwright.il.Builtin;
import dev.opwright.il.Data;
import dev.opwright.il.Definition;
import dev.opwright.il.Function;
import dev.opwright.il.IlCode;
import dev.opwright.il.InlineAssembly;
import dev.opwright.il.Primitive;
import dev.opwright.il.Program;
import dev.opwright.il.SourceMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A program in memory: its data laid out, and an address for every symbol. */
final class Image {
  /** The address of the first primitive. The others, and then the functions, count up from it. */
  static final int FIRST_PRIMITIVE = 16;

  static final List<Primitive> PRIMITIVES = List.of(Primitive.values());
  static final int FIRST_BUILTIN = FIRST_PRIMITIVE + PRIMITIVES.size();
  static final int FIRST_FUNCTION = FIRST_BUILTIN + Builtin.values().length;
  static final int EXIT_ADDRESS = FIRST_PRIMITIVE + PRIMITIVES.indexOf(Primitive.EXIT);

  final List<Function> functions;
  final Memory memory;
  private final Map<String, Long> addresses = new HashMap<>();

  Image(Program program) {
    functions = program.functions();
    long routine = FIRST_PRIMITIVE;
    for (Primitive primitive : PRIMITIVES) {
      addresses.put(primitive.symbol(), routine++);
    }
    for (Builtin builtin : Builtin.values()) {
      addresses.put(builtin.symbol(), routine++);
    }
    for (Function function : functions) {
      addresses.put(function.name(), routine++);
    }
    List<Data> data = program.data();
    var offsets = new ArrayList<Long>();
    long size = 0;
    int alignment = 16;
    for (Data datum : data) {
      alignment = Math.max(alignment, datum.alignment());
      size = Aggregate.alignUp(size, datum.alignment());
      offsets.add(size);
      size += datum.size();
    }
    int gap = (int) Math.max(routine, program.pointerBits() == 16 ? 1 << 8 : 1 << 16);
    memory = new Memory(program.pointerBits(), program.order(), gap, size, alignment);
    for (int i = 0; i < data.size(); i++) {
      addresses.put(data.get(i).name(), memory.dataStart() + offsets.get(i));
    }
    for (Definition definition : program.definitions()) {
      if (definition instanceof InlineAssembly code) {
        throw new Refusal(
            SourceMap.finding(IlCode.BAD_CALL, code.place(), "inline assembly needs a processor")
                .withHelp("name one with --isa"));
      } else if (definition instanceof Alias(String name, _, var target)) {
        addresses.put(name, target == null ? 0 : addressOf(target));
      }
    }
    data.forEach(this::fill);
  }

  long addressOf(String symbol) {
    Long address = addresses.get(symbol);
    if (address == null) {
      throw new Fault(IlCode.UNDEFINED_SYMBOL, "`$" + symbol + "` is not defined");
    }
    return address;
  }

  private void fill(Data data) {
    long at = addressOf(data.name());
    for (Data.Item item : data.items()) {
      switch (item) {
        case Data.Constant(_, long bits) -> memory.store(at, item.size(), bits);
        case Data.Address(_, String symbol, long offset) ->
            memory.store(at, item.size(), addressOf(symbol) + offset);
        case Data.Text text -> memory.view(at, text.size()).put(text.bytes());
        case Data.Zeros _ -> {}
      }
      at += item.size();
    }
  }
}
