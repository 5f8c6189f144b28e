package dev.opwright.emulator.engine;

import dev.opwright.emulator.memory.Space;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** The decoded instructions by address. It drops those whose cells change. */
public final class CodeCache implements Space.Listener {
  private static final int PAGE_SHIFT = 8;
  private static final int PAGE = 1 << PAGE_SHIFT;
  private static final int RECENT = 1 << 12;

  private final Core core;
  private final Space space;
  private final Fetcher fetcher;
  private final LongPredicate isSpecial;
  private final Map<Long, @Nullable Op[]> pages = new HashMap<>();
  private final @Nullable Op[] recent = new Op[RECENT];
  private int longestExtent = 1;

  CodeCache(Core core, Fetcher fetcher, LongPredicate isSpecial) {
    this.core = core;
    this.space = core.code();
    this.fetcher = fetcher;
    this.isSpecial = isSpecial;
  }

  /** The instruction at an address, decoded if need be. */
  public Op at(long address) {
    int slot = (int) (address ^ address >>> 12) & RECENT - 1;
    Op op = recent[slot];
    if (op == null || op.address != address || op.stale) {
      op = find(address);
      op = op == null ? decode(address) : op;
      recent[slot] = op;
    }
    return op;
  }

  public @Nullable Op find(long address) {
    @Nullable Op[] page = pages.get(address >>> PAGE_SHIFT);
    return page == null ? null : page[(int) address & PAGE - 1];
  }

  private Op decode(long address) {
    Op op = fetcher.fetch(address);
    op.special = isSpecial.test(address);
    longestExtent = Math.max(longestExtent, op.extent);
    for (int cell = 0; cell < op.extent; cell++) {
      space.markCode(address + cell & space.lastAddress());
    }
    pages.computeIfAbsent(address >>> PAGE_SHIFT, _ -> new Op[PAGE])[(int) address & PAGE - 1] = op;
    return op;
  }

  @Override
  public void codeWritten(long address) {
    for (int back = 0; back < longestExtent; back++) {
      Op op = find(address - back & space.lastAddress());
      if (op != null && back < op.extent) {
        drop(op);
      }
    }
    space.unmarkCode(address);
  }

  void drop(Op op) {
    op.stale = true;
    op.special = true;
    Objects.requireNonNull(pages.get(op.address >>> PAGE_SHIFT))[(int) op.address & PAGE - 1] =
        null;
    core.attention |= Core.OUTSIDE;
  }

  @Override
  public void rearranged() {
    for (@Nullable Op[] page : pages.values()) {
      for (Op op : page) {
        if (op != null) {
          drop(op);
        }
      }
    }
    pages.clear();
  }
}
