package dev.opwright.assembler.decide;

import dev.opwright.assembler.object.Binding;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Expression.Position;
import dev.opwright.assembler.object.Expression.Use;
import dev.opwright.assembler.object.Fixup;
import dev.opwright.assembler.object.Request;
import dev.opwright.assembler.object.Section;
import dev.opwright.assembler.object.Tail;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Drops the sections that nothing leads to from the entry, or from a section that is retained. */
final class SectionSweep {
  /** Start-up code finds these by their place, not by a name. */
  private static final Set<String> ALWAYS =
      Set.of(".preinit_array", ".init_array", ".fini_array", ".init", ".fini");

  private final Layout layout;
  private final Map<PlacedSection, List<Expression>> uses = new HashMap<>();
  private final Map<String, List<PlacedSection>> byName = new HashMap<>();
  private final Map<String, List<PlacedSection>> byGroup = new HashMap<>();
  private final Set<PlacedSection> reached = new HashSet<>();
  private final Set<Binding> followed = new HashSet<>();
  private final Deque<Expression> pending = new ArrayDeque<>();

  SectionSweep(Layout layout) {
    this.layout = layout;
  }

  void run() {
    for (LinkedObject object : layout.objects) {
      for (Fixup fixup : object.file.fixups()) {
        note(object.fragments.get(fixup.fragment()).owner, fixup.expressions());
      }
      for (PlacedFragment fragment : object.fragments) {
        if (fragment.tail() instanceof Tail tail) {
          note(fragment.owner, tail.expressions());
          // What has an address of its own, such as a vector, is found by that address.
          fragment.owner.retained |= tail instanceof Tail.Move;
        }
      }
    }
    for (PlacedSection part : layout.sections) {
      byName.computeIfAbsent(part.section.title(), _ -> new ArrayList<>()).add(part);
      if (part.section.attributes().onlyOnce() instanceof String group) {
        byGroup.computeIfAbsent(group, _ -> new ArrayList<>()).add(part);
      }
    }
    findRoots();
    while (pending.poll() instanceof Expression next) {
      follow(next);
    }
    layout.sections.stream()
        .filter(it -> !reached.contains(it) && !it.section.describes() && !it.section.isTest())
        .forEach(PlacedSection::drop);
  }

  private void note(PlacedSection part, List<Expression> expressions) {
    if (part.isLoaded()) {
      uses.computeIfAbsent(part, _ -> new ArrayList<>()).addAll(expressions);
    }
  }

  private void findRoots() {
    List<Request.Entry> entries = layout.requests(Request.Entry.class);
    entries.forEach(it -> pending.add(it.address()));
    layout.requests(Request.Keep.class).stream()
        .filter(it -> !it.exported())
        .forEach(it -> follow(layout.binding(it.name())));
    if (layout.entry() instanceof Binding entry) {
      follow(entry);
    } else if (entries.isEmpty()) {
      layout.sections.stream()
          .filter(it -> it.isLoaded() && it.section.kind() == Section.Kind.CODE)
          .findFirst()
          .ifPresent(this::reach);
    }
    layout.options.roots().names().stream()
        .map(layout.exported::get)
        .filter(Objects::nonNull)
        .forEach(this::follow);
    for (PlacedSection part : layout.sections) {
      if (part.section.describes()) {
        uses.getOrDefault(part, List.of()).forEach(this::followUnlessCode);
      } else if (part.retained
          || part.section.isTest()
          || ALWAYS.contains(part.section.attributes().group())) {
        reach(part);
      }
    }
  }

  /** A frame's entry does not keep its function, but keeps the tables that it names. */
  private void followUnlessCode(Expression expression) {
    Expression target =
        expression instanceof Use use ? layout.binding(use.name()).resolved().value : expression;
    if (target instanceof Position at
        && layout.location(at).section().kind() != Section.Kind.CODE) {
      reach(layout.location(at).owner);
    } else if (!(expression instanceof Use)) {
      expression.parts().forEach(this::followUnlessCode);
    }
  }

  private void follow(Expression expression) {
    if (expression instanceof Position at) {
      reach(layout.location(at).owner);
    } else if (expression instanceof Use use) {
      follow(layout.binding(use.name()));
    } else {
      pending.addAll(expression.parts());
    }
  }

  private void follow(Binding written) {
    Binding name = written.resolved();
    if (name.value instanceof Position at) {
      reach(layout.location(at).owner);
    } else if (!followed.add(name)) {
      return;
    } else if (name.value != null) {
      pending.add(name.value);
    } else if (name.text().startsWith("__start_") || name.text().startsWith("__stop_")) {
      String section = name.text().substring(name.text().indexOf('_', 2) + 1);
      Stream.of(section, "." + section)
          .forEach(it -> byName.getOrDefault(it, List.of()).forEach(this::reach));
    }
  }

  private void reach(PlacedSection part) {
    if (part.live && !part.section.describes() && reached.add(part)) {
      pending.addAll(uses.getOrDefault(part, List.of()));
      if (byGroup.remove(part.section.attributes().onlyOnce())
          instanceof List<PlacedSection> group) {
        group.forEach(this::reach);
      }
      // A subsection runs on into the next, so the parts of one section stay together.
      for (PlacedSection other : part.fragments.getFirst().object.subsections) {
        if (other.section.title().equals(part.section.title())) {
          reach(other);
        }
      }
    }
  }
}
