import dev.opwright.passes.Tree;
import dev.opwright.passes.Walk;

/** Prints the orders of the pre, post, in and level walks, each followed by its reverse. */
record Item(String name, List<Item> parts) {
  Item(String name, Item... parts) {
    this(name, List.of(parts));
  }
}

void main() {
  Item root =
      new Item(
          "A0",
          new Item("B0", new Item("C0"), new Item("C1")),
          new Item("B1", new Item("C2"), new Item("C3")));
  Tree<Item> tree = Tree.ofRecords(Item.class);
  for (Walk<Item> walk :
      List.of(Walk.pre(tree), Walk.post(tree), Walk.in(tree), Walk.level(tree))) {
    for (Walk<Item> direction : List.of(walk, walk.reverse())) {
      IO.println(String.join(" ", direction.nodes(root).stream().map(Item::name).toList()));
    }
  }
}
