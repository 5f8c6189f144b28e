package dev.opwright.emulator.hosts;

import dev.opwright.emulator.EmulatorCode;
import dev.opwright.images.Image;
import dev.opwright.images.Segment;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** What a process finds from its stack pointer up: argc, argv, no environment, auxv, strings. */
final class InitialStack {
  private static final long AT_PHDR = 3;
  private static final long AT_PHENT = 4;
  private static final long AT_PHNUM = 5;
  private static final long AT_PAGESZ = 6;
  private static final long AT_BASE = 7;
  private static final long AT_ENTRY = 9;
  private static final long AT_UID = 11;
  private static final long AT_EUID = 12;
  private static final long AT_GID = 13;
  private static final long AT_EGID = 14;
  private static final long AT_HWCAP = 16;
  private static final long AT_CLKTCK = 17;
  private static final long AT_SECURE = 23;
  private static final long AT_RANDOM = 25;
  private static final long AT_EXECFN = 31;
  private static final int RANDOM_BYTES = 16;
  private static final int ELF_MAGIC = 0x7F454C46;
  private static final int ELF_HEADER = 64;

  private InitialStack() {}

  /** Writes it, and gives the stack pointer. */
  static long write(
      SystemCall call, Image program, List<String> words, long capabilities, Descriptors files) {
    ProcessMemory memory = call.memory;
    int wordCells = call.wordCells;
    var table = new ArrayList<>(List.of((long) words.size()));
    long top = memory.stackTop();
    for (String word : words) {
      byte[] text = (word + "\0").getBytes(StandardCharsets.UTF_8);
      top -= text.length;
      memory.write(top, text);
      table.add(top);
    }
    table.addAll(List.of(0L, 0L, AT_PAGESZ, 4096L));
    if (memory.isLarge()) {
      byte[] random = new byte[RANDOM_BYTES];
      ThreadLocalRandom.current().nextBytes(random);
      top -= random.length;
      memory.write(top, random);
      table.addAll(List.of(AT_RANDOM, top, AT_ENTRY, program.start(), AT_SECURE, 0L));
      table.addAll(programHeaders(program));
      long user = files.owner("uid");
      long group = files.owner("gid");
      table.addAll(List.of(AT_UID, user, AT_EUID, user, AT_GID, group, AT_EGID, group));
      table.addAll(
          List.of(AT_HWCAP, capabilities, AT_CLKTCK, (long) ProcessCalls.TICKS_PER_SECOND));
      table.addAll(List.of(AT_BASE, memory.loaderBase(), AT_EXECFN, table.get(1)));
    }
    table.addAll(List.of(0L, 0L));
    top = top - (long) table.size() * wordCells & -16;
    if (!memory.space.allows(top, memory.stackTop() - top, true)) {
      throw EmulatorCode.BAD_IMAGE.refusal("the arguments do not fit on the guest's stack", null);
    }
    for (int at = 0; at < table.size(); at++) {
      memory.space.write(top + (long) at * wordCells, wordCells, table.get(at));
    }
    return top;
  }

  /** A C library finds its thread-local storage in these, if a segment holds the ELF header. */
  private static List<Long> programHeaders(Image program) {
    if (program.elf().isEmpty() || program.segments().isEmpty()) {
      return List.of();
    }
    Segment first = program.segments().getFirst();
    ByteBuffer header = ByteBuffer.wrap(first.bytes());
    if (first.size() < ELF_HEADER || header.getInt(0) != ELF_MAGIC) {
      return List.of();
    }
    header.order(program.cells().order());
    boolean wide = program.elf().get().bits() == 64;
    long offset = wide ? header.getLong(32) : header.getInt(28);
    long size = header.getChar(wide ? 54 : 42);
    long count = header.getChar(wide ? 56 : 44);
    return List.of(AT_PHDR, first.address() + offset, AT_PHENT, size, AT_PHNUM, count);
  }
}
