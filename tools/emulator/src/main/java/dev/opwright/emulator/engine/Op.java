package dev.opwright.emulator.engine;

import dev.opwright.isa.decode.Form;
import dev.opwright.isa.decode.Instruction;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A decoded instruction at its address, with what running it has shown. */
public final class Op {
  /** A jump's further targets are not noted. */
  private static final int MAX_EDGES = 1 << 12;

  /** Thousands of regions may share the loop that calls them. */
  private static final int USERS_ASKED = 16;

  private static final @Nullable Edge[] NO_EDGES = new Edge[1];

  /** A target that this instruction has jumped to. */
  static final class Edge {
    final long address;
    Op target;
    long count;

    Edge(Op target) {
      this.address = target.address;
      this.target = target;
    }
  }

  public final long address;
  public final long next;

  /** Null for bytes that do not decode. */
  public final @Nullable Form form;

  public final long[] fields;
  public final Routine routine;

  /** The cells that its decoding rests on, which may be more than its own. */
  final int extent;

  public Handler handler;

  /** Whether it is stale, fickle, intercepted or at a breakpoint. */
  public boolean special;

  /** Whether its cells have changed since it was decoded. */
  public boolean stale;

  /** Whether it has been seen to use memory outside a window. */
  public boolean strays;

  /** For code that keeps changing, the bytes to compare before each run; else null. */
  byte @Nullable [] fickleBytes;

  /** How often the interpreter has run it. */
  public long runs;

  /** How often a jump or a region's exit has led here. */
  public int arrivals;

  /** Whether it counts among {@link CodeCache#warmTargets}. */
  boolean warm;

  /** The region that starts here. */
  public @Nullable Region region;

  /** The instruction at {@link #next}, once execution has gone there. */
  public @Nullable Op following;

  /** A hash table that is at most half full, since a computed jump may have thousands. */
  private @Nullable Edge[] edges = NO_EDGES;

  private int edgeCount;

  private List<Region> users = List.of();

  Op(long address, long next, @Nullable Form form, long[] fields, Routine routine, int extent) {
    this.address = address;
    this.next = next;
    this.form = form;
    this.fields = fields;
    this.routine = routine;
    this.extent = extent;
    this.handler = routine;
  }

  public @Nullable Instruction instruction() {
    return form == null ? null : new Instruction(form, fields, address);
  }

  /** Counts a jump, and gives the instruction that it leads to. */
  public Op jumpTo(long target, CodeCache code) {
    Edge edge = edges[slotOf(target)];
    if (edge == null) {
      Op op = code.at(target);
      if (edgeCount < MAX_EDGES) {
        add(new Edge(op));
      }
      return op;
    }
    edge.count++;
    if (edge.target.stale) {
      edge.target = code.at(target);
    }
    return edge.target;
  }

  /** Where the edge to a target is, or would go. */
  private int slotOf(long target) {
    @Nullable Edge[] known = edges;
    int slot = (int) (target * 0x9E37_79B9_7F4A_7C15L >>> 40) & known.length - 1;
    while (known[slot] instanceof Edge other && other.address != target) {
      slot = slot + 1 & known.length - 1;
    }
    return slot;
  }

  private void add(Edge edge) {
    if (2 * ++edgeCount > edges.length) {
      @Nullable Edge[] old = edges;
      edges = new Edge[2 * old.length];
      for (Edge known : old) {
        if (known != null) {
          edges[slotOf(known.address)] = known;
        }
      }
    }
    edges[slotOf(edge.address)] = edge;
  }

  /** The targets that it has jumped to at least so often. */
  public List<Long> targets(long least) {
    var found = new ArrayList<Long>();
    for (Edge edge : edges) {
      if (edge != null && edge.count >= least) {
        found.add(edge.address);
      }
    }
    return found;
  }

  /** The most entries of the latest regions that include it, or -1 if none does. */
  public long busiestUser() {
    long most = -1;
    for (int at = Math.max(0, users.size() - USERS_ASKED); at < users.size(); at++) {
      most = users.get(at).isDiscarded() ? most : Math.max(most, users.get(at).entries);
    }
    return most;
  }

  void addUser(Region user) {
    if (users.isEmpty()) {
      users = new ArrayList<>(1);
    } else if (Integer.bitCount(users.size()) == 1) {
      users.removeIf(Region::isDiscarded);
    }
    if (users.isEmpty() || users.getLast() != user) {
      users.add(user);
    }
  }

  void markStraying() {
    if (!strays) {
      strays = true;
      users.forEach(Region::discard);
    }
  }

  void markStale() {
    stale = true;
    special = true;
    for (Region user : users) {
      user.discard();
    }
  }
}
