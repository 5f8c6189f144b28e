package dev.opwright.isa.tree;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Source;
import dev.opwright.diagnostics.Span;
import dev.opwright.isa.tree.Grammar.Element;
import dev.opwright.passes.Observer;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Each pass by itself, on a grammar or a tree that is built by hand. */
class PassesTest {
  private static final Span NOWHERE = Source.of("test", "").span(0, 0);
  private static final Pipeline.Settings NARROWER_WINS = new Pipeline.Settings(false, true);

  private final Diagnostics findings = new Diagnostics();

  private static Grammar.Name name(String text) {
    return new Grammar.Name(text, NOWHERE);
  }

  private static BitString bits(String digits) {
    return new BitString(digits.length(), new BigInteger("0" + digits, 2));
  }

  /** As in {@code "add 01.. reg(4)"}: its text, then bits and subrules. A dot is any bit. */
  private static Grammar.Variant variant(String text) {
    List<String> words = List.of(text.split(" "));
    var elements = new ArrayList<Element>();
    for (String word : words.subList(1, words.size())) {
      String[] call = word.split("[()]");
      int length = call.length > 1 ? Integer.parseInt(call[1]) : 0;
      elements.add(
          word.matches("[01.]+")
              ? new Element.Pattern(
                  bits(word.replace('0', '1').replace('.', '0')), bits(word.replace('.', '0')))
              : new Element.Subrule(new Grammar.Call(name(call[0])), BitString.EMPTY, length));
    }
    String label = words.getFirst();
    var returns = new Grammar.Returns.Text(label, label);
    return new Grammar.Variant(
        NOWHERE, label, returns, elements, Grammar.Guard.NONE, label.equals("fallback"));
  }

  private static Grammar.Rule rule(String name, String... variants) {
    return new Grammar.Rule(
        List.of(name(name)), Arrays.stream(variants).map(PassesTest::variant).toList());
  }

  /** The first rule is the root. */
  private static Grammar grammar(Grammar.Rule... rules) {
    return new Grammar(List.of(new Grammar.Call(name(rules[0].name()))), List.of(rules), List.of());
  }

  private static Grammar bound(Grammar grammar) {
    var names = new Names(new Diagnostics());
    return names.bindRoots(names.resolve(grammar));
  }

  private static Grammar withFormats(Grammar grammar, String... keys) {
    var formats = new ArrayList<Grammar.Format>();
    for (String set : keys) {
      var values = Arrays.stream(set.split(" ")).map(it -> new Grammar.Value(name(it), List.of()));
      formats.add(new Grammar.Format(NOWHERE, "", values.toList()));
    }
    return new Grammar(grammar.roots(), grammar.rules(), formats);
  }

  private static Branch leaf(String label, Branch... below) {
    var alternative =
        new Alternative(0, variant(label), BitString.EMPTY, BitString.EMPTY, List.of(), null);
    return new Branch.Variant(alternative, List.of(below));
  }

  private static Branch mask(String digits, Branch... patterns) {
    return new Branch.Mask(0, bits(digits), List.of(patterns));
  }

  private static Branch pattern(String digits, Branch... below) {
    return new Branch.Pattern(bits(digits), List.of(below));
  }

  private static DecisionTree tree(Branch... nodes) {
    return merged("x 0")
        .withRules(List.of(merged("x 0").rules().getFirst().withChildren(List.of(nodes))));
  }

  private static DecisionTree merged(String... variants) {
    return MergePatterns.run(bound(grammar(rule("r", variants))));
  }

  /** The first rule's nodes, each with its children in brackets. */
  private static String text(DecisionTree tree) {
    return text(tree.rules().getFirst().children());
  }

  private static String text(List<Branch> nodes) {
    var parts = new ArrayList<String>();
    for (Branch node : nodes) {
      String label = node.label().replaceFirst("^(variant|pattern) ", "");
      parts.add(label + (node.children().isEmpty() ? "" : " [" + text(node.children()) + "]"));
    }
    return String.join(", ", parts);
  }

  private void assertFindings(String... messages) {
    assertEquals(
        Arrays.stream(messages).sorted().toList(),
        findings.sorted().stream().map(Diagnostic::message).sorted().toList());
  }

  @Test
  void resolveNames() {
    Grammar result =
        new Names(findings)
            .resolve(grammar(rule("r", "a reg(2) imm(6)", "b lost"), rule("reg", "x 00")));
    assertEquals(
        List.of(1, 2),
        result.rules().getFirst().variants().getFirst().elements().stream()
            .map(it -> ((Element.Subrule) it).call().rule())
            .toList());
    assertEquals("imm", result.rules().get(2).name());
    assertFindings("there is no rule `lost`");
  }

  @Test
  void detectRootRules() {
    var roots = List.of("b", "a", "b", "c").stream().map(it -> new Grammar.Call(name(it))).toList();
    var grammar = new Grammar(roots, List.of(rule("a", "x 0"), rule("b", "y 1")), List.of());
    var names = new Names(findings);
    Grammar result = names.bindRoots(names.resolve(grammar));
    assertEquals(List.of(1, 0), result.roots().stream().map(Grammar.Call::rule).toList());
    assertFindings("`b` names a rule that is a root already", "there is no rule `c`");
  }

  @Test
  void detectUnusedRules() {
    Grammar grammar =
        bound(grammar(rule("r", "a 0 used"), rule("used", "b 1"), rule("idle", "c 1 idle")));
    new GrammarChecks(findings, new Pipeline.Settings(true, true)).detectUnusedRules(grammar);
    assertFindings();
    new GrammarChecks(findings, NARROWER_WINS).detectUnusedRules(grammar);
    assertFindings("no instruction uses rule `idle`");
  }

  @Test
  void semanticCheck() {
    Grammar grammar = grammar(rule("r", "a 0 s 1", "b r"), rule("s", "c 1"));
    new GrammarChecks(findings, NARROWER_WINS)
        .checkSemantics(bound(withFormats(grammar, "r s", "s r", "t")));
    assertFindings(
        "`s` has no length, but more bits follow it",
        "rule `r` calls itself before it has read any bits",
        "two formats have the same set of values",
        "no rule `t` returns a value");
  }

  @Test
  void mergePatterns() {
    assertEquals("a imm@2 [mask 11000010 [01000010]]", text(merged("a 01 imm(4) 1.")));
  }

  @Test
  void sort() {
    DecisionTree sorted = Reshaping.sort(merged("long 0000", "short 11", "other 0101"));
    assertEquals(
        "short [mask 11 [11]], long [mask 1111 [0000]], other [mask 1111 [0101]]", text(sorted));
  }

  @Test
  void split() {
    String word = "11111111 11111111 11111111 11111111";
    Branch whole = mask("1".repeat(32) + "0011", pattern("1".repeat(32) + "0010"));
    assertEquals(
        "mask %s [%1$s [mask 0011 at 32 [0010]]]".formatted(word),
        text(Reshaping.split(tree(whole))));
  }

  @Test
  void pushDownVariants() {
    DecisionTree before = tree(leaf("a", mask("10", pattern("10", mask("01", pattern("00"))))));
    assertEquals("mask 10 [10 [mask 01 [00 [a]]]]", text(Reshaping.pushDownVariants(before)));
  }

  @Test
  void group() {
    DecisionTree before =
        tree(
            mask("11", pattern("00", leaf("a"))),
            mask("10", pattern("10", leaf("b"))),
            mask("11", pattern("01", leaf("c"))),
            mask("11", pattern("00", leaf("d"))));
    assertEquals("mask 11 [00 [a, d], 01 [c]], mask 10 [10 [b]]", text(Reshaping.group(before)));
  }

  private DecisionTree ordered(Pipeline.Settings settings, String... variants) {
    return new Ambiguity(findings, settings).detect(Reshaping.pushDownVariants(merged(variants)));
  }

  @Test
  void detectAmbiguousPutsTheNarrowerFirst() {
    DecisionTree result = ordered(NARROWER_WINS, "fallback ..", "wide 1.", "narrow 11");
    assertEquals(
        "mask 11 [11 [narrow]], mask 10 [10 [wide]], mask 00 [00 [fallback]]", text(result));
    assertEquals(List.of(2), result.rules().getFirst().narrower().get(1));
    assertFindings();
  }

  @Test
  void detectAmbiguousReportsOverlaps() {
    ordered(NARROWER_WINS, "a 1.", "b .1");
    ordered(new Pipeline.Settings(false, false), "wide 1.", "narrow 10");
    assertFindings(
        "b overlaps a: the bits 11 match both", "narrow overlaps wide: the bits 10 match both");
  }

  @Test
  void narrowMasks() {
    DecisionTree before =
        tree(mask("11", pattern("00", leaf("a"))), mask("10", pattern("10", leaf("b"))), leaf("c"));
    assertEquals(
        "mask 11 [00 [a], default [mask 10 [10 [b], default [c]]]]",
        text(Reshaping.narrowMasks(before)));
  }

  @Test
  void removeUnreachablePatterns() {
    Branch rest = pattern("", mask("10", pattern("10", leaf("b"))));
    DecisionTree before = tree(mask("00", pattern("00", leaf("a")), rest));
    assertEquals("a, mask 10 [10 [b]]", text(Reshaping.removeUnreachablePatterns(before)));
  }

  @Test
  void detectUnreachableFormats() {
    Grammar grammar = grammar(rule("r", "a 0 s", "b 1"), rule("s", "c 1"));
    new FormatReach(findings).detect(MergePatterns.run(bound(withFormats(grammar, "r s", "s"))));
    assertFindings("no instruction has exactly these values", "no format has the values [r]");
  }

  @Test
  void aTablesEntriesAreWhatIsLeftOfTheTree() {
    Grammar grammar =
        grammar(rule("r", "a 0000.... ........", "b 00000001 1.1.....", "c 0001.... ........"));
    DecisionTree tree = Pipeline.run(grammar, NARROWER_WINS, findings, Observer.NONE);
    var table = assertInstanceOf(Dispatch.Table.class, Dispatch.of(tree, 0));
    assertEquals(List.of(15, 1, 16), table.groups().stream().map(List::size).toList());
    assertSame(Dispatch.Failure.INSTANCE, table.at(0x20));
    assertEquals(2, assertInstanceOf(Dispatch.Leaf.class, table.at(0x1F)).variant().index());
    var rest = assertInstanceOf(Dispatch.Test.class, table.at(0x01));
    assertEquals(
        List.of(8, 3, 0b101, 0b101),
        List.of(rest.offset(), rest.width(), rest.mask(), rest.pattern()));
    assertEquals(1, ((Dispatch.Leaf) rest.then()).variant().index());
    assertEquals(0, ((Dispatch.Leaf) rest.otherwise()).variant().index());
  }
}
