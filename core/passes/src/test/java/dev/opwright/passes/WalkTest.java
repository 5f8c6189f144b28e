package dev.opwright.passes;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WalkTest {
  private record Item(int value, List<Item> children) implements Node<Item> {
    @Override
    public Item withChildren(List<Item> children) {
      return new Item(value, children);
    }
  }

  private sealed interface Expr {}

  private record Num(int value) implements Expr {}

  private record Arm(String name, Expr body) {}

  private record Mixed(Expr field, List<Arm> list, Map<String, Optional<Expr>> map)
      implements Expr {}

  private static final Tree<Item> ITEMS = Tree.ofNodes();

  private static Item item(int value, Item... children) {
    return new Item(value, List.of(children));
  }

  private static Item chain(int length, int leaf) {
    Item root = item(leaf);
    for (int i = 1; i < length; i++) {
      root = item(1, root);
    }
    return root;
  }

  private static List<Integer> values(Walk<Item> walk, Item root) {
    return walk.nodes(root).stream().map(Item::value).toList();
  }

  @ParameterizedTest
  @CsvSource({"true,true", "true,false", "false,true", "false,false"})
  void handlesAMillionNodesOnTheDefaultStack(boolean deep, boolean direct) {
    int size = 1_000_000;
    Tree<Item> tree = direct ? ITEMS : Tree.ofRecords(Item.class);
    Item root =
        deep
            ? chain(size, 0)
            : new Item(1, IntStream.range(1, size).mapToObj(_ -> item(0)).toList());
    assertEquals(size, (direct ? Walk.in(tree) : Walk.level(tree)).nodes(root).size());
    // The rule always builds a new node, so only structural equality can end the rounds.
    Pass<Item, Item> raise =
        Walk.post(tree).rewriting("Raise", node -> new Item(1, node.children()));
    Pass<Item, Integer> total =
        Walk.post(tree)
            .converting("Sum", (node, sums) -> sums.stream().reduce(node.value(), Integer::sum));
    assertEquals(size, Pass.fixedPoint(raise, tree, 2).then(total).run(root));
  }

  @Test
  void eachRunCollectsIntoANewContainer() {
    Pass<Item, List<Integer>> values =
        Walk.level(ITEMS).collecting("Values", ArrayList::new, (all, n) -> all.add(n.value()));
    assertEquals(List.of(0, 1, 3, 2), values.run(item(0, item(1, item(2)), item(3))));
    assertEquals(List.of(7), values.run(item(7)));
  }

  @Test
  void inVisitsTheNodeBeforeItsLastChild() {
    Item root = item(0, item(1), item(2), item(3, item(4)));
    assertEquals(List.of(1, 2, 0, 3, 4), values(Walk.in(ITEMS), root));
    assertEquals(List.of(3, 4, 2, 0, 1), values(Walk.in(ITEMS).reverse(), root));
  }

  @Test
  void rewritesInTheOrderOfVisitsAtEveryDepth() {
    Item root = item(0);
    for (int i = 1; i < 300; i += 2) {
      root = item(i, root, item(i + 1));
    }
    for (RewritingWalk<Item> walk :
        List.of(
            Walk.pre(ITEMS),
            Walk.pre(ITEMS).reverse(),
            Walk.post(ITEMS),
            Walk.post(ITEMS).reverse())) {
      List<Integer> seen = new ArrayList<>();
      Item result =
          walk.rewrite(
              root,
              node -> {
                seen.add(node.value());
                return new Item(-node.value(), node.children());
              });
      assertEquals(values(walk, root), seen);
      assertEquals(seen.stream().map(value -> -value).toList(), values(walk, result));
      assertSame(root, walk.rewrite(root, node -> node));
    }
  }

  @Test
  void findsChildrenInContainersAndSharesTheUnchanged() {
    Tree<Expr> tree = Tree.ofRecords(Expr.class);
    var root =
        new Mixed(
            new Num(1), List.of(new Arm("a", new Num(2))), Map.of("k", Optional.of(new Num(3))));
    var result =
        (Mixed) Walk.post(tree).rewrite(root, node -> node.equals(new Num(3)) ? new Num(9) : node);
    assertSame(root.list(), result.list());
    assertEquals(Map.of("k", Optional.of(new Num(9))), result.map());
    assertEquals(
        "Mixed\n  Num[value=1]\n  Num[value=2]\n  Num[value=9]\n",
        Printer.of(tree).outline(result));
    assertEquals(
        "[[], [[]]]",
        Walk.post(ITEMS)
            .reverse()
            .<String>convert(item(0, item(1), item(2, item(3))), (_, parts) -> parts.toString()));
  }

  @Test
  void equalitySeesADeepDifference() {
    assertTrue(ITEMS.equal(chain(50_000, 1), chain(50_000, 1)));
    assertFalse(ITEMS.equal(chain(50_000, 1), chain(50_000, 2)));
  }

  @Test
  void aFixedPointFailsByNameAtItsBound() {
    Pass<Item, Item> grow = Pass.of("Grow", node -> item(0, node));
    List<String> observed = new ArrayList<>();
    var failure =
        assertThrows(
            NoFixedPointException.class,
            () -> Pass.fixedPoint(grow, ITEMS, 2).run(item(0), (pass, _, _) -> observed.add(pass)));
    assertEquals("Grow", failure.pass());
    assertEquals(List.of("Grow", "Grow"), observed);
  }
}
