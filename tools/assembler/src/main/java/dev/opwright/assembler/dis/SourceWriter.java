package dev.opwright.assembler.dis;

import dev.opwright.assembler.dis.Block.Mark;
import dev.opwright.assembler.dis.SourceStyle.Reader;
import dev.opwright.images.Symbol;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes a marked program as source that assembles to the same bytes. Blocks that follow each other
 * are one run with one origin, so that they move when code is put in.
 */
public final class SourceWriter {
  /** The greatest alignment that a gap between sections is put down to. */
  private static final int MAX_ALIGNMENT = 256;

  /** The alignment that a section keeps, if it has it, where no gap shows what it needs. */
  private static final int USUAL_ALIGNMENT = 16;

  private static final int HANDLER_ALIGNMENT = 4;

  /** The widest gap that is written out, where a second origin would not move the bytes. */
  private static final int MAX_FILLED_GAP = 1 << 16;

  private final Program program;
  private final SourceStyle style;
  private final Labels labels;
  private final SourceText out;
  private final DataWriter data;
  private final InstructionWriter instructions;
  private final List<Block> stored;
  private final Set<String> sections = new HashSet<>();

  public SourceWriter(
      Program program,
      SourceStyle style,
      List<Symbol> symbols,
      OptionalLong entry,
      @Nullable Aliases aliases,
      Consumer<CharSequence> sink) {
    this.program = program;
    this.style = style;
    this.stored = program.blocks.stream().filter(it -> it.bytes.length > 0).toList();
    for (int at = 1; at < stored.size(); at++) {
      if (program.hasSections && follows(stored.get(at - 1), stored.get(at))) {
        stored.get(at).run = stored.get(at - 1).run;
      }
    }
    findCopied();
    if (!usesSections()) {
      program.dropZeros();
    }
    this.labels = new Labels(program, style, symbols, entry);
    this.out = new SourceText(sink, style.trial.commentMark().orElse(null));
    this.data = new DataWriter(program.cells, style, labels, out);
    this.instructions = new InstructionWriter(program, style, labels, data, out, aliases);
  }

  /** First values of variables are stored behind the code, and must move with it. */
  private void findCopied() {
    for (int at = 1; at < stored.size() && program.hasSections && style.hasPhases(); at++) {
      Block block = stored.get(at);
      Block before = stored.get(at - 1);
      long gap = block.load - before.load - before.size;
      if (block.run == block
          && block.load != block.address
          && !block.permissions.execute()
          && gap >= 0
          && gap < Long.lowestOneBit(block.load | USUAL_ALIGNMENT)) {
        program.copied.put(block.load, block);
      }
    }
    if (needsRegions()) {
      program.copied.clear();
    }
  }

  private boolean isCopied(Block block) {
    return program.copiedFrom(block.run.load) == block.run;
  }

  private boolean follows(Block before, Block block) {
    long gap = block.address - before.address - before.size;
    return block.load - block.address == before.load - before.address
        && gap >= 0
        && (gap == 0 || (style.align() != null && gap < alignment(block, MAX_ALIGNMENT)));
  }

  private static long alignment(Block block, int most) {
    return Long.lowestOneBit(block.address | most);
  }

  private boolean usesSections() {
    return program.hasSections && style.reader != Reader.OTHER && !needsRegions();
  }

  /** A file that is larger than the memory, or runs elsewhere than it lies, needs regions. */
  private boolean needsRegions() {
    Block before = null;
    for (Block block : stored) {
      long gap = before == null ? 0 : block.load - before.load - before.size;
      boolean placed =
          style.originMoves || before == null || block.run != block
              ? block.load == block.address
              : style.reader == Reader.OTHER && gap >= 0 && gap <= MAX_FILLED_GAP;
      if (!placed && !isCopied(block)) {
        return true;
      }
      before = block;
    }
    return false;
  }

  public void write() {
    program.processor.description().section("assembly").texts("prologue").forEach(out::directive);
    labels.equates().forEach((value, name) -> out.line(style.equate(name, value)));
    boolean regions = needsRegions();
    boolean named = usesSections();
    Block before = null;
    for (Block block : program.blocks) {
      if (block.run != block) {
        pad(Objects.requireNonNull(before), block);
      } else {
        out.gap();
        endPhase(before);
        if (isCopied(block)) {
          startPhase(Objects.requireNonNull(before), block);
        } else if (regions) {
          region(block);
        } else {
          if (named) {
            section(block);
          } else if (!style.originMoves && before != null) {
            zeros(block.load - before.load - before.size);
          }
          if (!named || before == null || !isZerosBehind(before, block)) {
            out.statement(style.origin() + " " + style.number(block.address, 4));
          } else if (block.address != before.address + before.size) {
            out.statement(style.align() + " " + alignment(block, USUAL_ALIGNMENT));
          }
        }
      }
      contents(block);
      before = block;
    }
    endPhase(before);
    instructions.finish();
    out.flush();
  }

  /** Zeros follow the rest by themselves, unless variables get a page of their own. */
  private boolean isZerosBehind(Block before, Block block) {
    long gap = block.address - before.address - before.size;
    return block.bytes.length == 0
        && gap >= 0
        && gap < alignment(block, USUAL_ALIGNMENT)
        && (before.run.index == 0 || before.bytes.length == 0)
        && style.reader == Reader.OPWRIGHT
        && program.processor.description().code().addressBits() < Integer.SIZE;
  }

  private void startPhase(Block before, Block block) {
    long gap = block.load - before.load - before.size;
    long alignment = Long.lowestOneBit(block.load | before.run.load | USUAL_ALIGNMENT);
    if (gap < alignment && alignment > 1) {
      out.statement(style.align() + " " + alignment + ", 0");
    } else {
      zeros(gap);
    }
    if (labels.loadOf(block) instanceof String name) {
      out.line(name + ":");
    }
    out.statement(".phase " + style.number(block.address, 4), block.name);
  }

  private void endPhase(@Nullable Block last) {
    if (last != null && isCopied(last)) {
      out.statement(".dephase");
    }
  }

  private List<Block> runOf(Block first) {
    int end = first.index + 1;
    while (end < program.blocks.size() && program.blocks.get(end).run == first) {
      end++;
    }
    return program.blocks.subList(first.index, end);
  }

  private void region(Block first) {
    Block last = runOf(first).getLast();
    String name = "part" + (sections.size() + 1);
    sections.add(name);
    out.statement(
        ".region %s, %s, %s, load = %s"
            .formatted(
                name,
                style.number(first.address, 4),
                style.number(last.address + last.size - first.address, 4),
                style.number(first.load, 4)));
    out.statement(".section " + name);
  }

  /** A kind of section that comes again stays in the present one, since it cannot go back. */
  private void section(Block first) {
    boolean executes = runOf(first).stream().anyMatch(it -> it.permissions.execute());
    boolean writes = runOf(first).stream().anyMatch(it -> it.permissions.write());
    String name =
        first.bytes.length == 0
            ? ".bss"
            : !executes
                ? (writes ? ".data" : ".rodata")
                : writes && style.reader == Reader.GNU ? ".program, \"awx\"" : ".text";
    if (sections.add(name)) {
      out.statement(".section " + name);
    }
  }

  private void pad(Block before, Block block) {
    long gap = block.address - before.address - before.size;
    long alignment =
        Math.min(
            alignment(block, gap < USUAL_ALIGNMENT ? USUAL_ALIGNMENT : MAX_ALIGNMENT),
            alignment(block.run, MAX_ALIGNMENT));
    out.gap();
    if (style.align() != null && gap < alignment && alignment > 1) {
      out.statement(style.align() + " " + alignment + ", 0", block.name);
    } else {
      zeros(gap);
    }
  }

  private void zeros(long count) {
    if (count > 0) {
      out.statement(style.fill() + " " + count + ", 0");
    }
  }

  private void contents(Block block) {
    for (long cell = 0; cell < block.size && block.bytes.length == 0; ) {
      label(block, block.address + cell);
      long next = labels.next(block, block.address + cell);
      out.statement(style.fill() + " " + (next - cell));
      cell = next;
    }
    boolean inCode = true;
    for (int at = 0; at < block.bytes.length; ) {
      long address = block.addressOf(at);
      Mark mark = block.mark(at);
      if (at > 0 && (inCode != (mark == Mark.CODE) || block.cuts.get(at))) {
        out.gap();
      }
      inCode = mark == Mark.CODE;
      label(block, address);
      if (inCode) {
        at += instructions.write(block, at);
      } else if (block.pointers.get(at) instanceof Block.Pointer pointer) {
        data.pointer(block, at, pointer);
        at += pointer.size();
      } else {
        int limit = (int) labels.next(block, address) * program.cells.bytes();
        int end = at + 1;
        while (end < limit && block.mark(end) != Mark.CODE && block.mark(end) != Mark.POINTER) {
          end++;
        }
        data.write(block, at, end);
        at = end;
      }
    }
    label(block, block.address + block.size);
  }

  private void label(Block block, long address) {
    if (program.hasSections
        && style.reader == Reader.GNU
        && labels.isHandler(address)
        && program.processor.layout().unitBytes() < HANDLER_ALIGNMENT
        && (address | block.run.address) % HANDLER_ALIGNMENT == 0) {
      out.statement(style.align() + " " + HANDLER_ALIGNMENT);
    }
    for (String name : labels.at(block, address)) {
      if (style.reader == Reader.GNU && labels.isGlobal(name)) {
        out.statement(".globl " + name);
      }
      out.line(name + ":");
    }
  }
}
