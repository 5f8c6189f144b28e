package dev.opwright.passes.lattice;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class LatticeTest {
  private static final FiniteLattice<String> TYPES =
      FiniteLattice.between("any", "none")
          .add("byte", "int", "char")
          .add("int", "number")
          .add("real", "number")
          .add("number")
          .add("char")
          .build();

  private static <E> void assertLaws(Lattice<E> lattice, Supplier<E> element) {
    E a = element.get();
    E b = element.get();
    E c = element.get();
    assertEquals(lattice.join(a, b), lattice.join(b, a));
    assertEquals(lattice.meet(a, b), lattice.meet(b, a));
    assertEquals(lattice.join(a, lattice.join(b, c)), lattice.join(lattice.join(a, b), c));
    assertEquals(lattice.meet(a, lattice.meet(b, c)), lattice.meet(lattice.meet(a, b), c));
    assertEquals(a, lattice.join(a, lattice.meet(a, b)));
    assertEquals(a, lattice.meet(a, lattice.join(a, b)));
    assertEquals(a, lattice.join(a, lattice.bottom()));
    assertEquals(a, lattice.meet(a, lattice.top()));
    assertEquals(lattice.leq(a, b), lattice.join(a, b).equals(b));
    assertEquals(a.equals(b), lattice.equal(a, b));
  }

  @Property(seed = "1", tries = 500)
  void allKindsObeyTheLaws(@ForAll long seed) {
    var random = new Random(seed);
    Supplier<String> type = () -> TYPES.elements().get(random.nextInt(TYPES.elements().size()));
    assertLaws(TYPES, type);
    assertLaws(new SetLattice(5), () -> BitSet.valueOf(new long[] {random.nextInt(32)}));
    assertLaws(
        new MapLattice<Integer, String>(TYPES),
        () -> new Mapping<>(Map.of(0, type.get()), type.get()).with(random.nextInt(3), type.get()));
  }

  @Test
  void answersMembershipAndAncestors() {
    assertEquals(Set.of("byte", "int", "char", "number", "any"), TYPES.ancestors("byte"));
    assertEquals("number", TYPES.join("byte", "real"));
    assertTrue(TYPES.contains("none"));
    assertFalse(TYPES.contains("text"));
  }

  @Test
  void namesThePairThatMakesItNoLattice() {
    var crossed =
        FiniteLattice.between("top", "bottom")
            .add("p")
            .add("q")
            .add("a", "p", "q")
            .add("b", "p", "q");
    assertEquals(
        List.of("a", "b"), assertThrows(NotALatticeException.class, crossed::build).pair());
    var cyclic = FiniteLattice.between("top", "bottom").add("a", "b").add("b", "a");
    assertEquals(List.of("a", "b"), assertThrows(NotALatticeException.class, cyclic::build).pair());
  }
}
