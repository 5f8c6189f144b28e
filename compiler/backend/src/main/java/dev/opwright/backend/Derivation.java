package dev.opwright.backend;

import dev.opwright.backend.derive.Immediate;
import dev.opwright.backend.derive.Rules;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Source;
import dev.opwright.diagnostics.cache.Cache;
import dev.opwright.diagnostics.cache.RecordCodec;
import dev.opwright.il.Program;
import dev.opwright.isa.Processor;
import dev.opwright.isa.model.Description;
import dev.opwright.passes.Walk;
import dev.opwright.readers.Descriptions;
import dev.opwright.runtime.HelperRoutines;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The rules of a processor's compiler. They are stored until its description changes. */
public record Derivation(Processor processor, Rules rules) {
  private static final Cache CACHE =
      Cache.ofUser(
          Rules.class,
          Descriptions.class,
          Processor.class,
          Source.class,
          Walk.class,
          Program.class,
          HelperRoutines.class);

  private static final List<RecordCodec.Adapter<?>> ADAPTERS =
      List.of(
          new RecordCodec.Adapter<>(
              Node.class, it -> List.of(it.op(), it.value(), it.children()), Derivation::node),
          new RecordCodec.Adapter<>(
              Immediate.Encodings.class, _ -> List.of(), _ -> new Immediate.Encodings()));

  /**
   * @param progress is told of each stage, if the rules are not in the user's store
   * @throws Refusal if the {@code abi} section is wrong, or no rules can be derived at all
   */
  public static Derivation of(Processor processor, Consumer<String> progress) {
    try {
      return of(processor, CACHE, progress);
    } catch (Rules.Unsuited e) {
      throw Requirements.refusal(processor, List.of(e.lack()));
    }
  }

  /** Passes {@link Rules.Unsuited} on. */
  public static Derivation attempt(Processor processor, Consumer<String> progress) {
    return of(processor, CACHE, progress);
  }

  static Derivation of(Processor processor, Cache cache, Consumer<String> progress) {
    return new Derivation(
        processor, stored(processor, cache, Rules.class, () -> Rules.derive(processor, progress)));
  }

  /** Something else that follows from the description alone. */
  static <T extends Record> T stored(Processor processor, Class<T> type, Supplier<T> maker) {
    return stored(processor, CACHE, type, maker);
  }

  private static <T extends Record> T stored(
      Processor processor, Cache cache, Class<T> type, Supplier<T> maker) {
    Description description = processor.description();
    var key = new StringBuilder(type.getName() + " of " + description.name());
    for (Source source : description.sources()) {
      // The files that VADL imports are not among the sources, so a change would go unseen.
      if (source.name().toLowerCase(Locale.ROOT).endsWith(".vadl")
          && source.text().contains("import")) {
        return maker.get();
      }
      key.append('\n').append(source.text().length()).append(' ').append(source.text());
    }
    var shared = new ArrayList<Object>(description.state().memories());
    shared.addAll(description.state().registers());
    var codec = new RecordCodec(shared, ADAPTERS);
    return cache.get(key.toString(), codec, type, maker);
  }

  private static Node node(RecordCodec.Parts parts) {
    Node root = Node.leaf(parts.<Op>get(0), parts.<Long>get(1));
    List<Node> children = parts.get(2);
    return children.isEmpty() ? root : root.withChildren(children);
  }
}
