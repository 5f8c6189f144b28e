package dev.opwright.assembler.object;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.RandomAccess;

/**
 * An object's symbols, by the index of their names. It keeps the bindings that the object was built
 * with, which nothing changes any more, and freezes one only when it is asked for.
 */
public final class SymbolTable extends AbstractList<Definition> implements RandomAccess {
  private final Binding[] bindings;

  SymbolTable(List<Binding> bindings) {
    this.bindings = bindings.toArray(new Binding[0]);
  }

  static SymbolTable of(List<Definition> definitions) {
    var bindings = new ArrayList<Binding>(definitions.size());
    for (Definition definition : definitions) {
      bindings.add(new Binding(definition));
    }
    for (Definition definition : definitions) {
      if (definition.outer() instanceof Name outer) {
        bindings.get(definition.name().index()).outer = bindings.get(outer.index());
      }
    }
    return new SymbolTable(bindings);
  }

  @Override
  public Definition get(int index) {
    return bindings[index].freeze();
  }

  @Override
  public int size() {
    return bindings.length;
  }

  /** Bindings of a link's own. */
  public Binding[] thaw() {
    var copies = new Binding[bindings.length];
    for (int at = 0; at < copies.length; at++) {
      copies[at] = new Binding(bindings[at]);
    }
    for (int at = 0; at < copies.length; at++) {
      if (bindings[at].outer instanceof Binding outer) {
        copies[at].outer = copies[outer.name.index()];
      }
    }
    return copies;
  }

  /** The names that another object must define. A weak one need not be, so it is not among them. */
  List<Definition> needed() {
    var found = new LinkedHashSet<Binding>();
    for (Binding symbol : bindings) {
      Binding it = symbol.resolved();
      if (it.value == null
          && !it.hidden
          && (it.linkage == Linkage.GLOBAL || it.linkage == Linkage.LOCAL && symbol.used)) {
        found.add(it);
      }
    }
    var needed = new ArrayList<Definition>(found.size());
    for (Binding it : found) {
      needed.add(it.freeze());
    }
    return needed;
  }

  /** The texts of the names that it defines for other objects, or makes common. */
  public List<String> exported() {
    var found = new ArrayList<String>();
    for (Binding it : bindings) {
      if (it.linkage != Linkage.LOCAL && (it.value != null || it.linkage == Linkage.COMMON)) {
        found.add(it.text());
      }
    }
    return found;
  }

  /** Whether a name that no other object could define is not defined. */
  public boolean lacksPrivateName() {
    for (Binding it : bindings) {
      if (it.value == null && (it.hidden || it.temporary)) {
        return true;
      }
    }
    return false;
  }

  /** Those that are common names. */
  public List<Definition> commons() {
    var found = new ArrayList<Definition>(0);
    for (Binding binding : bindings) {
      if (binding.linkage == Linkage.COMMON) {
        found.add(binding.freeze());
      }
    }
    return found;
  }
}
