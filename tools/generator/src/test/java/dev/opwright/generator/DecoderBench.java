package dev.opwright.generator;

import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.generator.export.Listed;
import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.model.Operand;
import dev.opwright.isa.model.Rule;
import dev.opwright.isa.state.Memory;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Feeds a generated decoder module from a file of inputs, each with what the library decodes. */
final class DecoderBench {
  final String stem;
  final Map<String, String> files;
  private final Processor processor;
  private final Map<Form, Integer> kinds = new IdentityHashMap<>();
  private final Map<String, Integer> ports = new LinkedHashMap<>();
  private final Map<Form, List<String>> operandNames = new IdentityHashMap<>();
  private final int[] words;
  private final int bits;

  DecoderBench(Processor processor, String stem) {
    this.processor = processor;
    this.stem = stem;
    files = Target.VERILOG.generate(processor, new Target.Options(stem, ""), new Diagnostics());
    Listed.flat(processor).forEach(it -> kinds.put(it.forms().getFirst(), kinds.size() + 1));
    String module = files.get(stem + "_decoder.v");
    Pattern.compile("put \\w+ (?:\\[(\\d+):0] )?(\\w+)")
        .matcher(module.substring(module.indexOf("\nmodule "), module.indexOf(");\n")))
        .results()
        .forEach(
            it ->
                ports.put(
                    it.group(2), it.group(1) == null ? 1 : Integer.parseInt(it.group(1)) + 1));
    words =
        Arrays.stream(module.split("words of | bits", 3)[1].split(", "))
            .mapToInt(Integer::parseInt)
            .toArray();
    bits = Math.ceilDiv(ports.values().stream().mapToInt(it -> it).sum(), 8) * 8;
  }

  /** A module that checks every row of the file {@code STEM.bin}, if there is one. */
  String bench() {
    var text = new StringBuilder("module " + stem + "_bench;\n");
    var all = new ArrayList<>(ports.keySet());
    ports.forEach(
        (name, width) ->
            text.append(
                "%s [%s:0] %s;\n"
                    .formatted(all.indexOf(name) < 2 ? "reg" : "wire", width - 1, name)));
    int used = ports.values().stream().mapToInt(it -> it).sum();
    return text
        + """
        %1$s_decoder decoder (.*);
        reg [%2$s:0] row;
        integer file, rows = 0, wrong = 0;
        initial begin
          file = $fopen("%1$s.bin", "rb");
          if (file != 0) begin
            while ($fread(row, file) > 0) begin
              {w, address} = row[%3$s -: %4$s];
              #1 rows++;
              if (row[%3$s:0] !== {%5$s}) begin
                wrong++;
                if (wrong < 4) $display("%1$s %%h: %%h, expected %%h", w, {%5$s}, row);
              end
            end
            $display("%1$s: %%0d rows, %%0d wrong", rows, wrong);
          end
        end
        endmodule
        """
            .formatted(
                stem,
                bits - 1,
                used - 1,
                ports.get("w") + ports.get("address"),
                String.join(", ", all));
  }

  void writeRow(byte[] given, long anywhere, OutputStream out) throws IOException {
    byte[] bytes = Arrays.copyOf(given, 2048);
    int addressBits = ports.get("address");
    long address = anywhere << -addressBits >>> -addressBits;
    Map<String, Long> values = expected(bytes, address);
    BigInteger row = signal(bytes);
    for (var port : ports.entrySet()) {
      if (!port.getKey().equals("w")) {
        int width = port.getValue();
        long value = values.getOrDefault(port.getKey(), 0L) << -width >>> -width;
        BigInteger unsigned = BigInteger.valueOf(value >>> 1).shiftLeft(1);
        row = row.shiftLeft(width).or(value % 2 == 0 ? unsigned : unsigned.setBit(0));
      }
    }
    out.write(row.setBit(bits).toByteArray(), 1, bits / 8);
  }

  private Map<String, Long> expected(byte[] bytes, long address) {
    Form form = processor.decoder().form(bytes, 0, bytes.length);
    var values = new HashMap<>(Map.of("address", address));
    if (form == null) {
      long length = processor.unknownLength(bytes, 0, bytes.length);
      values.putAll(
          Map.of("illegal", 1L, "length", length / processor.layout().code().cellBytes()));
      return values;
    }
    values.putAll(Map.of("kind", (long) kinds.get(form), "length", (long) form.cells()));
    var operands = new ArrayList<Long>();
    long[] fields = form.readFields(bytes, 0);
    for (int slot = 0; slot < fields.length; slot++) {
      if (form.field(slot).width() > 0) {
        operands.add(number(form.operand(slot), fields[slot], address, address + form.cells()));
      }
    }
    subrules(form)
        .values()
        .forEach(
            slot ->
                operands.add(
                    form.chosen()
                        .getFirst()
                        .alternative()
                        .variant()
                        .guard()
                        .fields()
                        .get(slot)
                        .read(bytes, 0)));
    List<String> names = operandNames.computeIfAbsent(form, this::names);
    for (int at = 0; at < operands.size(); at++) {
      values.put("has_" + names.get(at), 1L);
      values.put("op_" + names.get(at), operands.get(at));
    }
    return values;
  }

  private Map<String, Integer> subrules(Form form) {
    var found = new LinkedHashMap<String, Integer>();
    if (processor.assembles()) {
      int index = form.chosen().getFirst().alternative().index();
      var slots = processor.description().instructions().root().variants().get(index).slots();
      for (int slot = 0; slot < slots.size(); slot++) {
        if (slots.get(slot).type() instanceof Rule rule && rule.width() > 0) {
          found.put(slots.get(slot).name(), slot);
        }
      }
    }
    return found;
  }

  private List<String> names(Form form) {
    var given = new ArrayList<String>();
    for (int slot = 0; slot < form.operandCount(); slot++) {
      if (form.field(slot).width() > 0) {
        given.add(form.variant().slots().get(slot).name());
      }
    }
    given.addAll(subrules(form).keySet());
    var uses = new HashMap<String, Integer>();
    return given.stream()
        .map(it -> it.replaceAll("\\W", "_"))
        .map(it -> uses.merge(it, 1, Integer::sum) == 1 ? it : it + "_" + uses.get(it))
        .toList();
  }

  private static long number(Operand operand, long bits, long address, long next) {
    var element = operand.element();
    var number = operand.number();
    if (element != null) {
      return Formulas.evaluate(element.index(), bits, address, next);
    }
    return number == null
        ? bits
        : number.type().number(Formulas.evaluate(number.shown(), bits, address, next));
  }

  /** As the module's header says. */
  private BigInteger signal(byte[] bytes) {
    Memory code = processor.layout().code();
    BigInteger signal = BigInteger.ZERO;
    int start = 0;
    for (int word : words) {
      int cells = word / code.cellBits();
      for (int at = 0; at < cells; at++) {
        int first = (start + (code.bigEndian() ? at : cells - 1 - at)) * code.cellBytes();
        long cell = 0;
        for (int part = 0; part < code.cellBytes(); part++) {
          cell =
              cell << 8
                  | bytes[first + (code.bigEndian() ? part : code.cellBytes() - 1 - part)] & 0xff;
        }
        cell &= -1L >>> -code.cellBits();
        signal = signal.shiftLeft(code.cellBits()).or(BigInteger.valueOf(cell));
      }
      start += cells;
    }
    return signal;
  }
}
