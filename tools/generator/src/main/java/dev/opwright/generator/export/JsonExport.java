package dev.opwright.generator.export;

import com.google.gson.GsonBuilder;
import dev.opwright.generator.text.KindNames;
import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.BehaviourText;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.inverse.LegalValues;
import dev.opwright.isa.model.BitField;
import dev.opwright.isa.model.Chunk.Bits;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.model.Operand;
import dev.opwright.isa.model.Rule;
import dev.opwright.isa.model.Slot;
import dev.opwright.isa.model.SlotType;
import dev.opwright.isa.model.Variant;
import dev.opwright.isa.model.Written;
import dev.opwright.isa.state.Memory;
import dev.opwright.isa.state.Register;
import dev.opwright.isa.tree.Alternative;
import dev.opwright.isa.tree.DecisionTree;
import dev.opwright.isa.tree.Grammars;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** The instruction set as JSON; docs/generators.md has its keys. */
public final class JsonExport {
  private final Processor processor;

  /** Rules and operands by their names in the file, since several may be declared with one. */
  private final Map<SlotType, String> typeNames = new LinkedHashMap<>();

  private final Map<List<Object>, String> operandNames = new HashMap<>();
  private final Map<String, Integer> nameCounts = new HashMap<>();
  private final Map<String, Object> operands = new LinkedHashMap<>();

  private JsonExport(Processor processor) {
    this.processor = processor;
  }

  public static String of(Processor processor) {
    var gson = new GsonBuilder().setPrettyPrinting().disableHtmlEscaping().create();
    return gson.toJson(new JsonExport(processor).description()) + "\n";
  }

  private Map<String, Object> description() {
    Description description = processor.description();
    Memory code = description.code();
    var out = new LinkedHashMap<String, Object>();
    out.put("name", description.name());
    out.put("cellBits", code.cellBits());
    out.put("addressBits", code.addressBits());
    out.put("byteOrder", code.bigEndian() ? "big" : "little");
    out.put(
        "registers",
        description.state().registers().stream()
            .filter(Register::isFirstLimb)
            .map(JsonExport::register)
            .toList());
    List<Listed> listed = Listed.declared(processor);
    int[] priorities = priorities(listed.size());
    var instructions = new ArrayList<Object>();
    listed.forEach(one -> instructions.add(instruction(one, priorities[instructions.size()])));
    out.put("instructions", instructions);
    var rules = new LinkedHashMap<String, Object>();
    for (Rule rule : Listed.subrules(listed.stream().map(Listed::variant).toList())) {
      var variants = new ArrayList<Map<String, Object>>();
      rule.variants().forEach(it -> variants.add(subvariant(rule, it)));
      int order = 0;
      for (Alternative tried : processor.tree().inOrder(processor.tree().indexOf(rule.name()))) {
        variants.get(tried.index()).put("order", order++);
      }
      rules.put(nameOf(rule), variants);
    }
    out.put("rules", rules);
    out.put("operands", operands);
    return out;
  }

  private int[] priorities(int count) {
    DecisionTree tree = processor.tree();
    int[] priorities = IntStream.range(0, count).toArray();
    if (tree.formats().isEmpty()) {
      List<Alternative> tried = tree.inOrder(tree.roots().getFirst().rule());
      IntStream.range(0, count).forEach(at -> priorities[tried.get(at).index()] = at);
    }
    return priorities;
  }

  private static Map<String, Object> register(Register register) {
    var out = new LinkedHashMap<String, Object>();
    out.put("name", register.declaredName());
    out.put("width", register.declaredWidth());
    out.put("count", register.count());
    return out;
  }

  private Map<String, Object> instruction(Listed listed, int priority) {
    var out = new LinkedHashMap<String, Object>();
    Variant.Origin origin = listed.variant().origin();
    var stored = Grammars.pattern(listed.stored());
    out.put("name", listed.name());
    out.put("mnemonic", KindNames.mnemonic(listed.variant()));
    out.putAll(variant(listed.variant(), listed.bits(), listed.fields()));
    out.put("length", listed.stored().width() / 8);
    out.put("byteMask", HexFormat.of().formatHex(stored.mask().toBytes()));
    out.put("byteMatch", HexFormat.of().formatHex(stored.bits().toBytes()));
    out.put("order", priority);
    out.put("attributes", new TreeMap<>(origin.attributes()));
    Behaviour.CycleRange cycles = listed.cycles(processor);
    if (cycles != null) {
      out.put("cycles", List.of(cycles.least(), cycles.most()));
    }
    out.put("doc", origin.doc());
    return out;
  }

  private Map<String, Object> subvariant(Rule rule, Variant variant) {
    return variant(variant, rule.rawBits(variant), Grammars.fields(variant, rule.rawBits(variant)));
  }

  private Map<String, Object> variant(Variant variant, Bits bits, List<BitField> fields) {
    var out = new LinkedHashMap<String, Object>();
    var pattern = Grammars.pattern(bits);
    out.put("syntax", variant.template());
    out.put("width", bits.width());
    out.put("pattern", Listed.digits(pattern, '-'));
    out.put("mask", "0x" + pattern.mask().value().toString(16));
    out.put("match", "0x" + pattern.bits().value().toString(16));
    var slots = new ArrayList<Object>();
    for (Slot slot : variant.slots()) {
      var field = new LinkedHashMap<String, Object>();
      field.put("name", slot.name());
      field.put(slot.type() instanceof Rule ? "rule" : "operand", nameOf(slot.type()));
      field.put("width", slot.type().width());
      field.put(
          "bits",
          Listed.ranges(fields.get(slots.size()), bits.width()).stream()
              .map(it -> List.of(it.high(), it.low()))
              .toList());
      slots.add(field);
    }
    out.put("fields", slots);
    out.put("where", variant.conditions().stream().map(Variant.Condition::text).toList());
    out.put("fallback", variant.origin().fallback());
    if (!bits.computed().isEmpty()) {
      var computed = new LinkedHashMap<Integer, String>();
      bits.computed()
          .forEach(
              (at, formula) ->
                  computed.put(
                      bits.width() - 1 - at,
                      BehaviourText.of(formula, slot -> variant.slots().get(slot).name())));
      out.put("computed", computed);
    }
    return out;
  }

  private String nameOf(SlotType type) {
    if (type instanceof Operand operand) {
      List<Object> identity = List.of(operand.name(), operand.width(), operand.written());
      return operandNames.computeIfAbsent(identity, _ -> declare(operand));
    }
    return typeNames.computeIfAbsent(type, _ -> fresh(type.name()));
  }

  private String fresh(String name) {
    int count = nameCounts.merge(name, 1, Integer::sum);
    return count == 1 ? name : name + "#" + count;
  }

  private String declare(Operand operand) {
    var out = new LinkedHashMap<String, Object>();
    out.put("width", operand.width());
    Expr.Read element = operand.element();
    if (element != null) {
      out.put("register", element.register().name());
    }
    var names = new LinkedHashMap<String, String>();
    for (Written way : operand.written()) {
      if (way instanceof Written.Names(var byBits)) {
        byBits.forEach((bits, name) -> names.putIfAbsent(Long.toUnsignedString(bits), name));
      }
    }
    if (operand.members() instanceof Written.Members members) {
      out.put("members", members.printed());
    }
    if (!names.isEmpty()) {
      out.put("names", names);
    }
    LegalValues.Range range = Listed.rangeOf(processor, operand);
    if (range != null) {
      boolean unsigned = range.most() < range.least();
      out.put("least", range.least());
      out.put(
          "most", unsigned ? new BigInteger(Long.toUnsignedString(range.most())) : range.most());
      out.put("step", range.step());
      out.put("relative", range.isDistance());
    }
    if (!Exprs.is(operand.condition(), 1)) {
      out.put("where", BehaviourText.of(operand.condition(), _ -> "bits"));
    }
    String name = fresh(operand.name());
    operands.put(name, out);
    return name;
  }
}
