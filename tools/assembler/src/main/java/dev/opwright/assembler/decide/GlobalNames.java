package dev.opwright.assembler.decide;

import dev.opwright.assembler.object.Arithmetic;
import dev.opwright.assembler.object.Binding;
import dev.opwright.assembler.object.Definition;
import dev.opwright.assembler.object.Expression.Literal;
import dev.opwright.assembler.object.Linkage;
import dev.opwright.assembler.object.ObjectBuilder;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Gives each name that an object leaves undefined the definition that another exports. */
final class GlobalNames {
  private final Layout layout;
  private final Map<String, Binding> exported;

  private GlobalNames(Layout layout) {
    this.layout = layout;
    this.exported = layout.exported;
  }

  static void resolve(Layout layout) {
    new GlobalNames(layout).resolve();
  }

  private void resolve() {
    for (Binding name : layout.names) {
      if (name.isGlobal() && name.isDefined() && !name.hidden) {
        export(name);
      }
    }
    allocateCommons();
    for (Binding name : exported.isEmpty() ? List.<Binding>of() : layout.names) {
      Binding winner =
          name.isDefined()
              ? (name.linkage == Linkage.WEAK ? exported.get(name.text()) : null)
              : name.outer == null && !name.hidden ? exported.get(name.text()) : null;
      if (winner != null && winner != name) {
        name.value = null;
        name.outer = winner;
      }
    }
  }

  private void export(Binding name) {
    Binding other = exported.get(name.text());
    if (other == null || other.linkage == Linkage.WEAK && name.linkage != Linkage.WEAK) {
      exported.put(name.text(), name);
    } else if (name.linkage != Linkage.WEAK
        && name.place() instanceof Text second
        && other.place() instanceof Text first) {
      layout.findings.add(
          second
              .finding(AsmCode.DUPLICATE, "`" + name.text() + "` is defined twice")
              .with(first.span(), "first defined here"));
    }
  }

  /** Makes one more object, with the largest size and alignment that each common name is given. */
  private void allocateCommons() {
    var commons = new LinkedHashMap<String, List<Definition>>();
    for (LinkedObject object : layout.objects) {
      for (Definition symbol : object.file.symbols().commons()) {
        if (!(exported.get(symbol.name().text()) instanceof Binding other
            && other.linkage != Linkage.WEAK)) {
          commons.computeIfAbsent(symbol.name().text(), _ -> new ArrayList<>()).add(symbol);
        }
      }
    }
    if (commons.isEmpty()) {
      return;
    }
    var out =
        new ObjectBuilder(layout.processor, Arithmetic.EXACT, layout.regions, layout.findings);
    commons.forEach(
        (text, uses) -> {
          Text place = Objects.requireNonNull(uses.getFirst().place());
          long size =
              uses.stream()
                  .mapToLong(it -> it.size() instanceof Literal(long cells) ? cells : 0)
                  .max()
                  .orElseThrow();
          Binding name = out.name(text);
          name.linkage = Linkage.COMMON;
          out.allocate(
              name,
              place,
              size,
              uses.stream().mapToLong(Definition::alignment).max().orElseThrow());
          name.linkage = Linkage.GLOBAL;
          name.used = true;
        });
    layout.add(out.build()).names.forEach(name -> exported.put(name.text(), name));
  }
}
