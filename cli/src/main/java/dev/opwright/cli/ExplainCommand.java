package dev.opwright.cli;

import dev.opwright.assembler.Assembler;
import dev.opwright.assembler.Assembly;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Source;
import dev.opwright.images.ImageFormat;
import dev.opwright.images.WriteOptions;
import dev.opwright.isa.Processor;
import dev.opwright.isa.decode.Instruction;
import dev.opwright.isa.encode.Encoding;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.isa.verify.Explanation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

final class ExplainCommand extends Subcommand {
  final IsaOption isa = new IsaOption();
  final ModeOption modes = new ModeOption();
  final List<String> words = new ArrayList<>();
  long origin;
  boolean asBytes;

  @Override
  public void declare(Options options) {
    super.declare(options);
    options.about(
        "Shows one instruction's bits, operands and behaviour.",
        "%nExamples:%n  opwright explain --isa rv32i 'lui a0, 0x12345'%n  opwright explain --isa"
            + " z80 'dd 46 12'");
    options.include(isa);
    options.include(modes);
    options.parameters(
        "TEXT",
        "1..*",
        String.class,
        words,
        "An instruction; its bytes or cells in hex, in memory order; or a word, as 0x12345537.");
    options.value("--origin N", Long.class, it -> origin = it, "The instruction's address.");
    options.flag(
        "--bytes",
        it -> asBytes = it,
        "Reads TEXT as bytes, even if it spells an instruction or cells.");
  }

  @Override
  int run(Terminal terminal) {
    Processor processor = isa.load();
    Numbers.requireAddress("--origin", origin, processor);
    byte[] bytes = bytesOf(String.join(" ", words).strip(), processor, terminal);
    long address = origin;
    var parts = new ArrayList<String>();
    for (int offset = 0; offset < bytes.length; ) {
      Instruction instruction =
          processor
              .decoder(processor.description().modes().setting(modes.off(processor)))
              .decode(bytes, offset, bytes.length, address);
      if (instruction == null) {
        throw refusal(
            "the bytes "
                + HexFormat.ofDelimiter(" ").formatHex(bytes, offset, bytes.length)
                + " are no instruction",
            "bytes go in memory order; write a whole word after 0x");
      }
      int end = offset + instruction.form().length();
      parts.add(Explanation.of(processor, instruction, Arrays.copyOfRange(bytes, offset, end)));
      address += instruction.form().cells();
      offset = end;
    }
    terminal.out().print(String.join("\n", parts));
    return SUCCESS;
  }

  private byte[] bytesOf(String text, Processor processor, Terminal terminal) {
    Encoding encoding =
        asBytes || !processor.assembles()
            ? null
            : processor.encoder().encode(text, origin, modes.off(processor));
    if (encoding instanceof Encoding.Bytes(byte[] bytes)) {
      return bytes;
    }
    byte[] typed =
        encoding instanceof Encoding.Misfit
            ? null
            : new HexInstruction(processor.layout()).read(text, !asBytes);
    if (typed != null) {
      return typed;
    } else if (asBytes || !processor.assembles()) {
      throw refusal("`" + text + "` is not bytes in hex", null);
    }
    return assembled(text, processor, terminal);
  }

  /** The assembler reads expressions, and says best what is wrong with a line. */
  private byte[] assembled(String text, Processor processor, Terminal terminal) {
    List<String> prologue =
        new ArrayList<>(processor.description().section("assembly").texts("prologue"));
    processor.description().assembly().options().stream()
        .filter(it -> modes.off(processor).contains(it.name()))
        .forEach(it -> prologue.add(it.off()));
    Assembly assembly =
        new Assembler(processor)
            .origin(origin)
            .assemble(
                List.of(
                    Source.of(
                        "TEXT",
                        prologue.stream().map(it -> " " + it + "\n").collect(Collectors.joining())
                            + " "
                            + text)));
    terminal.diagnostics().addAll(assembly.succeeded() ? assembly.findings() : List.of());
    byte[] bytes = ImageFormat.BIN.encode(assembly.image(), WriteOptions.DEFAULT);
    if (bytes.length == 0) {
      throw refusal("`" + text + "` is neither an instruction nor bytes in hex", null);
    }
    return bytes;
  }

  private static Refusal refusal(String message, @Nullable String help) {
    return IsaCode.NO_SUCH_INSTRUCTION.refusal(message, help);
  }
}
