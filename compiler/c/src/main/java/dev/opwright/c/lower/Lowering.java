package dev.opwright.c.lower;

import dev.opwright.c.options.COptions;
import dev.opwright.c.preprocess.Token;
import dev.opwright.c.tree.Action;
import dev.opwright.c.tree.CType;
import dev.opwright.c.tree.Initializer;
import dev.opwright.c.tree.Symbol;
import dev.opwright.c.tree.Term;
import dev.opwright.c.tree.Traits;
import dev.opwright.c.tree.Unit;
import dev.opwright.diagnostics.Span;
import dev.opwright.il.Alias;
import dev.opwright.il.Data;
import dev.opwright.il.DataModel;
import dev.opwright.il.Definition;
import dev.opwright.il.InlineAssembly;
import dev.opwright.il.Linkage;
import dev.opwright.il.Program;
import dev.opwright.il.SourceMap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Lowers a unit: what it exports or must keep, and whatever that reaches. */
public final class Lowering {
  final DataModel model;
  final Representation shapes;
  final boolean marksLines;

  private final boolean common;

  /** What this file can define, by the names in the IL, in the order of the text. */
  private final Map<String, Symbol> definable = new LinkedHashMap<>();

  private final Map<Symbol, String> localNames = new IdentityHashMap<>();

  /** Strings, constants and inline assembly. They stay only if something reached mentions them. */
  private final Map<String, Definition> nameless = new LinkedHashMap<>();

  private final Map<String, String> constantNames = new HashMap<>();
  private final Map<String, Definition> lowered = new HashMap<>();

  /** For each name that another file must define, whether every use of it is weak. */
  private final Map<String, Boolean> foreign = new LinkedHashMap<>();

  private final Set<String> reached = new HashSet<>();
  private final Set<String> inAssembly = new HashSet<>();
  private final Deque<String> pending = new ArrayDeque<>();
  private final Map<Object, Span> places = new IdentityHashMap<>();
  private final Map<String, Span> firstUses = new HashMap<>();

  private Lowering(DataModel model, COptions options) {
    this.model = model;
    this.shapes = new Representation(model);
    this.marksLines = options.has(COptions.Flag.LINES);
    this.common = options.has(COptions.Flag.COMMON);
  }

  public static Program lower(Unit unit, DataModel model, COptions options) {
    return new Lowering(model, options).lower(unit);
  }

  private Program lower(Unit unit) {
    for (Symbol symbol : unit.symbols()) {
      if (symbol.defined || symbol.traits.alias != null && !symbol.has(Traits.Flag.WEAKREF)) {
        definable.put(ownName(symbol), symbol);
      }
    }
    for (Action.Assembly code : unit.assembly()) {
      reach(
          assembly(code, Linkage.LOCAL.with(Linkage.Attribute.USED), List.of(), List.of()).name());
    }
    for (Map.Entry<String, Symbol> entry : definable.entrySet()) {
      Symbol symbol = entry.getValue();
      if (!symbol.inlineOnly
          && (symbol.storage == Symbol.Storage.EXTERNAL
              || symbol.has(Traits.Flag.USED)
              || symbol.traits.section != null && !symbol.inline)) {
        reach(entry.getKey());
      }
      list(".init_array", symbol.traits.constructor, entry.getKey());
      list(".fini_array", symbol.traits.destructor, entry.getKey());
    }
    while (!pending.isEmpty()) {
      define(pending.pop());
    }
    return new Program(
        model.pointerBits(), model.order(), definitions(), new SourceMap(places, firstUses));
  }

  private List<Definition> definitions() {
    var definitions = new ArrayList<Definition>();
    for (Map.Entry<String, Symbol> entry : definable.entrySet()) {
      if (lowered.get(entry.getKey()) instanceof Definition definition) {
        boolean keep = inAssembly.contains(entry.getKey());
        definitions.add(
            keep
                ? definition.withLinkage(definition.linkage().with(Linkage.Attribute.USED))
                : definition);
        locate(definitions.getLast(), entry.getValue().at);
      }
    }
    for (Definition definition : nameless.values()) {
      if (reached.contains(definition.name())) {
        definitions.add(definition);
      }
    }
    for (Map.Entry<String, Boolean> use : foreign.entrySet()) {
      if (use.getValue() && reached.contains(use.getKey())) {
        definitions.add(Alias.weakReference(use.getKey()));
      }
    }
    return definitions;
  }

  private void reach(String name) {
    if (reached.add(name)) {
      pending.add(name);
    }
  }

  private void define(String name) {
    Definition definition = nameless.get(name);
    if (definable.get(name) instanceof Symbol symbol) {
      definition = definition(name, symbol);
      lowered.put(name, definition);
    }
    if (definition instanceof InlineAssembly code) {
      for (String word : code.template().split("[^\\w$]+", -1)) {
        if (definable.containsKey(word)) {
          inAssembly.add(word);
          reach(word);
        }
      }
    } else if (definition != null) {
      definition.forEachReference(this::reach);
    }
  }

  private Definition definition(String name, Symbol symbol) {
    Linkage linkage = linkage(symbol);
    if (symbol.traits.alias != null) {
      return new Alias(name, linkage, symbol.traits.alias);
    }
    if (symbol.body != null) {
      return new FunctionLowering(this, symbol, symbol.body, name, linkage).build();
    }
    Initializer contents =
        symbol.initializer == null
            ? new Initializer(symbol.type.size(), List.of(), false)
            : symbol.initializer;
    return new Data(name, linkage, symbol.alignment(), StaticData.items(contents, this));
  }

  private Linkage linkage(Symbol symbol) {
    Traits traits = symbol.traits;
    boolean isFunction = symbol.type.isFunction();
    var attributes = EnumSet.noneOf(Linkage.Attribute.class);
    for (Traits.Flag flag : traits.flags) {
      Linkage.Attribute attribute =
          switch (flag) {
            case WEAK -> Linkage.Attribute.WEAK;
            case USED -> Linkage.Attribute.USED;
            case NOINLINE -> isFunction ? Linkage.Attribute.NOINLINE : null;
            case ALWAYS_INLINE ->
                isFunction && !traits.has(Traits.Flag.NOINLINE) ? Linkage.Attribute.INLINE : null;
            case INTERRUPT -> Linkage.Attribute.INTERRUPT;
            case NAKED -> Linkage.Attribute.NAKED;
            default -> null;
          };
      if (attribute != null) {
        attributes.add(attribute);
      }
    }
    boolean exported = symbol.storage == Symbol.Storage.EXTERNAL && !symbol.inlineOnly;
    boolean isCommon =
        exported
            && !isFunction
            && symbol.initializer == null
            && traits.section == null
            && traits.alias == null
            && !symbol.isWeak()
            && (common || traits.has(Traits.Flag.COMMON))
            && !traits.has(Traits.Flag.NOCOMMON);
    if (!isFunction
        && !isCommon
        && symbol.type.is(CType.CONST)
        && !symbol.type.is(CType.VOLATILE)) {
      attributes.add(Linkage.Attribute.CONSTANT);
    }
    boolean placed = traits.section != null && !symbol.inlineOnly && traits.alias == null;
    return new Linkage(
        exported,
        false,
        isCommon,
        placed ? List.of(traits.section) : List.of(),
        attributes,
        symbol.body != null ? Math.max(1, traits.alignment) : 1);
  }

  /** Puts a function on the list of constructors or destructors, if it has a priority. */
  private void list(String section, @Nullable Integer priority, String function) {
    if (priority != null) {
      Linkage linkage =
          Linkage.LOCAL.inSection(
              List.of(
                  priority == Traits.DEFAULT_PRIORITY
                      ? section
                      : String.format(Locale.ROOT, "%s.%05d", section, priority)));
      var entry =
          new Data(
              function + section,
              linkage,
              shapes.pointerType.alignment(),
              List.of(new Data.Address(Representation.scalar(shapes.pointerType), function, 0)));
      nameless.put(entry.name(), entry);
      reach(entry.name());
    }
  }

  /** The name of this file's definition. The compiler's own have a dot, and so meet none of C's. */
  private String ownName(Symbol symbol) {
    if (symbol.storage != Symbol.Storage.LOCAL || symbol.assemblyName != null) {
      return symbol.inlineOnly ? symbol.label() + ".inline" : symbol.label();
    }
    String name = localNames.get(symbol);
    if (name == null) {
      name = (symbol.name.isEmpty() ? "literal" : symbol.name) + "." + localNames.size();
      localNames.put(symbol, name);
    }
    return name;
  }

  /** The symbol whose address a static name or a string has. */
  String nameOf(Term object) {
    if (object instanceof Term.Name name) {
      return name.symbol().inlineOnly
          ? outside(name.symbol(), name.at())
          : calleeName(name.symbol(), name.at());
    }
    long size = object.type().size();
    return constant(
        new Initializer(size, List.of(new Initializer.Part(0, size, null, object)), false),
        object.type().alignment());
  }

  /** A call may use an inline definition, though the function's address is another file's. */
  String calleeName(Symbol symbol, Token at) {
    return symbol.defined && !(symbol.inlineOnly && symbol.has(Traits.Flag.NOINLINE))
        ? ownName(symbol)
        : outside(symbol, at);
  }

  private String outside(Symbol symbol, Token at) {
    String name =
        symbol.has(Traits.Flag.WEAKREF) && symbol.traits.alias != null
            ? symbol.traits.alias
            : symbol.label();
    if (!definable.containsKey(name)) {
      if (!foreign.containsKey(name)) {
        firstUses.put(name, at.span());
      }
      foreign.put(name, symbol.isWeak() && foreign.getOrDefault(name, true));
    }
    return name;
  }

  /** Read-only data without addresses. Equal contents share it. */
  String constant(Initializer contents, int alignment) {
    List<Data.Item> items = StaticData.items(contents, this);
    var key = new StringBuilder().append(alignment);
    for (Data.Item item : items) {
      key.append(' ')
          .append(item.size())
          .append(item instanceof Data.Text text ? ":".concat(text.latin1()) : "");
    }
    String name = "const.k" + constantNames.size();
    String earlier = constantNames.putIfAbsent(key.toString(), name);
    if (earlier == null) {
      nameless.put(
          name, new Data(name, Linkage.LOCAL.with(Linkage.Attribute.CONSTANT), alignment, items));
    }
    return earlier == null ? name : earlier;
  }

  InlineAssembly assembly(
      Action.Assembly code, Linkage linkage, List<String> outputs, List<String> inputs) {
    var definition =
        new InlineAssembly(
            "asm.k" + nameless.size(),
            linkage,
            code.template(),
            outputs,
            inputs,
            code.clobbers(),
            code.at().span());
    nameless.put(definition.name(), definition);
    return definition;
  }

  /** Notes where a part of the IL comes from, for the findings of later stages. */
  void locate(Object part, Token at) {
    places.put(part, at.span());
  }
}
