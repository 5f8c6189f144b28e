package dev.opwright.emulator.engine;

import dev.opwright.emulator.memory.Fault;
import dev.opwright.emulator.memory.Space;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The decoded instructions by address. It drops those whose cells change. An instruction that keeps
 * changing becomes <em>fickle</em>: stores to it are no longer watched, no region includes it, and
 * its bytes are compared before each run.
 */
public final class CodeCache implements Space.Listener {
  private static final int PAGE_SHIFT = 8;
  private static final int PAGE = 1 << PAGE_SHIFT;
  private static final int RECENT = 1 << 15;
  private static final int CHANGES_TO_BE_FICKLE = 3;

  /** A fickle instruction that stays the same for so many runs is trusted again. */
  private static final int RUNS_TO_SETTLE = 100_000;

  /** A guest that runs through endless memory must not fill the heap. */
  private static final int MAX_PAGES = 1 << 14;

  private static final class Page {
    final @Nullable Op[] ops = new Op[PAGE];
    final byte[] changes = new byte[PAGE];
  }

  private final Core core;
  private final Space space;
  private final Fetcher fetcher;
  private final Predicate<Op> isSpecial;
  private final Map<Long, Page> pages = new HashMap<>();
  private final @Nullable Op[] recent = new Op[RECENT];
  private int longestExtent = 1;
  private int warmTargets;

  public CodeCache(Core core, Fetcher fetcher, Predicate<Op> isSpecial) {
    this.core = core;
    this.space = core.code();
    this.fetcher = fetcher;
    this.isSpecial = isSpecial;
  }

  /** The setting of the modes that its instructions were decoded under. */
  public int setting() {
    return fetcher.setting;
  }

  public long skipCycles(Op skipped) {
    return fetcher.skipCycles(skipped.address, skipped.next);
  }

  private static int within(long address) {
    return (int) address & PAGE - 1;
  }

  /** The instruction at an address, decoded if need be. A fickle one may be out of date. */
  public Op at(long address) {
    Op op = recent(address);
    if (op == null) {
      op = find(address);
      op = op == null ? decode(address) : op;
      recent[slot(address)] = op;
    }
    return op;
  }

  private static int slot(long address) {
    return (int) (address ^ address >>> 15) & RECENT - 1;
  }

  /** The instruction at an address, if it has lately been asked for. */
  public @Nullable Op recent(long address) {
    Op op = recent[slot(address)];
    return op != null && op.address == address && !op.stale ? op : null;
  }

  /** The instruction that is at an address now. */
  public Op current(long address) {
    Op op = at(address);
    byte[] bytes = op.fickleBytes;
    if (bytes == null) {
      return op;
    }
    if (op.runs >= RUNS_TO_SETTLE) {
      page(address).changes[within(address)] = 0;
    } else if (Arrays.equals(bytes, space.readBytes(address, op.extent))) {
      return op;
    }
    remove(op);
    return at(address);
  }

  /** The instruction at an address, if one can be fetched that a region may include. */
  public @Nullable Op translatable(long address) {
    try {
      Op op = at(address);
      return op.special ? null : op;
    } catch (Fault _) {
      return null;
    }
  }

  /** The instruction at an address, if it has been decoded. */
  public @Nullable Op find(long address) {
    Page page = pages.get(address >>> PAGE_SHIFT);
    return page == null ? null : page.ops[within(address)];
  }

  private Page page(long address) {
    return pages.computeIfAbsent(address >>> PAGE_SHIFT, _ -> new Page());
  }

  private Op decode(long address) {
    Op op = fetcher.fetch(address);
    Page page = page(address);
    op.special = isSpecial.test(op);
    // Where the counter is wider than the addresses, the same cells have several instructions.
    boolean mirrored = Long.compareUnsigned(address, space.lastAddress()) > 0;
    if (mirrored || page.changes[within(address)] >= CHANGES_TO_BE_FICKLE) {
      op.special = true;
      op.fickleBytes = space.readBytes(address, op.extent);
    } else {
      longestExtent = Math.max(longestExtent, op.extent);
      for (int cell = 0; cell < op.extent; cell++) {
        space.markCode(address + cell & space.lastAddress());
      }
    }
    page.ops[within(address)] = op;
    core.attention |= pages.size() > MAX_PAGES ? Core.OUTSIDE : 0;
    return op;
  }

  /** Notes that jumps have often led to an instruction. False if that was known. */
  public boolean markWarm(Op op) {
    boolean isNew = !op.warm;
    warmTargets += isNew ? 1 : 0;
    op.warm = true;
    return isNew;
  }

  /** How many of its instructions are so marked: a measure of the code that is in use. */
  public int warmTargets() {
    return warmTargets;
  }

  /** Starts afresh if too much has been decoded. */
  public void trim() {
    if (pages.size() > MAX_PAGES) {
      rearranged();
    }
  }

  @Override
  public void codeWritten(long address) {
    for (int back = 0; back < longestExtent; back++) {
      Op op = find(address - back & space.lastAddress());
      if (op != null && back < op.extent && op.fickleBytes == null) {
        page(op.address).changes[within(op.address)]++;
        drop(op);
      }
    }
    space.unmarkCode(address);
  }

  @Override
  public void strayed() {
    Op op = recent(core.pc) instanceof Op known ? known : find(core.pc);
    if (op != null) {
      recent[slot(op.address)] = op;
      op.markStraying();
    }
  }

  public void drop(Op op) {
    remove(op);
    core.attention |= Core.OUTSIDE;
  }

  private void remove(Op op) {
    warmTargets -= op.warm ? 1 : 0;
    op.warm = false;
    op.markStale();
    page(op.address).ops[within(op.address)] = null;
  }

  @Override
  public void rearranged() {
    for (Page page : pages.values()) {
      for (Op op : page.ops) {
        if (op != null) {
          drop(op);
        }
      }
    }
    pages.clear();
  }
}
