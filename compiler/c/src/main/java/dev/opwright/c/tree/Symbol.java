package dev.opwright.c.tree;

import dev.opwright.c.preprocess.Token;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A variable or a function. The checker fills it in as it meets its declarations. */
public final class Symbol {
  public enum Storage {
    AUTOMATIC,
    /** Static, and without linkage. */
    LOCAL,
    INTERNAL,
    EXTERNAL
  }

  /**
   * The body of a function.
   *
   * @param parameters with the types in which they arrive
   * @param labels those whose address is taken; an address is its index here, plus 1
   * @param returnsTwice whether it calls {@code setjmp}
   */
  public record Body(
      List<Symbol> parameters,
      Action code,
      List<Action.Label> labels,
      boolean returnsTwice,
      Token end) {}

  /** Empty if the compiler made it. */
  public final String name;

  public final Storage storage;
  public final Traits traits = new Traits();
  public Token at;
  public CType type;

  /** Its {@code asm} label: the symbol of something static, or else a register. */
  public @Nullable String assemblyName;

  public @Nullable Initializer initializer;
  public @Nullable Body body;

  /** Whether this file gives a static variable its memory. */
  public boolean defined;

  /** Whether its body serves only calls in this file, and another file has the function itself. */
  public boolean inlineOnly;

  public boolean inline;
  public boolean register;
  public boolean addressTaken;

  /** Whether it is a parameter that looks like an array. */
  public boolean writtenAsArray;

  public Symbol(String name, Token at, CType type, Storage storage) {
    this.name = name;
    this.at = at;
    this.type = type;
    this.storage = storage;
  }

  /** The name that the linker sees. */
  public String label() {
    return assemblyName == null ? name : assemblyName;
  }

  public boolean isStatic() {
    return storage != Storage.AUTOMATIC;
  }

  public boolean has(Traits.Flag flag) {
    return traits.has(flag);
  }

  /** Whether its address may be null. */
  public boolean isWeak() {
    return has(Traits.Flag.WEAK) || has(Traits.Flag.WEAKREF);
  }

  public int alignment() {
    return Math.max(traits.alignment, type.alignment());
  }
}
