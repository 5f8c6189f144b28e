package dev.opwright.cli.launch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassModel;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import org.junit.jupiter.api.Test;

/** The JVM's own linking is the oracle. */
class PrelinkerTest {
  /** Uses every kind of call site. */
  public static final class Subject implements Supplier<List<Object>> {
    sealed interface Shape {
      default Supplier<String> title() {
        return () -> "is " + getClass().getSimpleName();
      }
    }

    enum Mark implements Shape {
      DOT,
      DASH {}
    }

    record Box(
        int width, long area, double ratio, boolean full, char mark, String name, Shape inner)
        implements Shape {}

    record Nothing() implements Shape {}

    private long base = 1L << 40;

    private static String kind(Shape shape) {
      return switch (shape) {
        case null -> "none";
        case Mark.DOT -> "dot";
        case Mark other ->
            switch (other) {
              case DOT -> "no";
              case Mark _ -> "dash";
            };
        case Box(int width, _, _, _, _, _, Mark _) when width > 1 -> "wide";
        case Box(int width, _, _, _, _, _, Box _) -> "nested " + width;
        case Box box ->
            switch (box.name) {
              case "a" -> "first";
              case String name -> "box " + name;
            };
        case Nothing _ -> "nothing";
      };
    }

    @Override
    public List<Object> get() {
      var box = new Box(1, 1L << 33, Double.NaN, true, 'x', "a", Mark.DOT);
      List<Shape> shapes =
          Arrays.asList(
              null,
              Mark.DOT,
              Mark.DASH,
              new Nothing(),
              new Nothing(),
              box,
              new Box(1, 1L << 33, Double.NaN, true, 'x', "a", Mark.DOT),
              new Box(1, 0, 0.0, true, 'x', "b", null),
              new Box(1, 0, -0.0, true, 'x', "b", null),
              new Box(2, 0, 0, false, 'y', "c", Mark.DASH),
              new Box(3, 0, 0, false, 'y', "c", box));
      var seen = new ArrayList<Object>();
      for (Shape shape : shapes) {
        seen.add(kind(shape) + shape);
        seen.add(shapes.indexOf(shape));
      }
      seen.add(shapes.get(8).hashCode());
      seen.add(
          box.name().length()
              + "\1"
              + box.full
              + box.mark
              + box.area
              + box.ratio
              + (byte) base
              + shapes.getFirst());
      seen.add(new Nothing().title().get());

      LongUnaryOperator plus = it -> it + base + box.width;
      ToLongFunction<List<Integer>> first = List::getFirst;
      ToIntFunction<Character> code = Integer::signum;
      ToDoubleFunction<String> length = String::length;
      Function<Integer, Long> widened = Long::reverse;
      IntFunction<List<Object>> list = ArrayList::new;
      Consumer<Long> dropped = Long::reverse;
      dropped.accept(1L);
      seen.addAll(
          List.of(
              plus.applyAsLong(2),
              first.applyAsLong(List.of(7)),
              code.applyAsInt('a'),
              length.applyAsDouble("abc"),
              widened.apply(-2),
              list.apply(3)));
      seen.add(
          List.of("bb", "c", "ab", "a").stream()
              .sorted(Comparator.comparingInt(String::length).reversed().thenComparing(it -> it))
              .toList());
      return seen;
    }
  }

  @Test
  void plainBytecodeDoesWhatTheCallSitesDid() throws ReflectiveOperationException, IOException {
    Map<String, byte[]> classes = new HashMap<>();
    for (Class<?> type : PrelinkerTest.class.getNestMembers()) {
      try (InputStream in =
          type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
        Prelinker.apply(JarUpgrade.CLASS_FILES, JarUpgrade.CLASS_FILES.parse(in.readAllBytes()))
            .forEach(
                (name, bytes) -> classes.put(name.packageName() + "." + name.displayName(), bytes));
      }
    }
    var loader =
        new ClassLoader(getClass().getClassLoader()) {
          @Override
          protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            byte[] bytes = classes.remove(name);
            return bytes == null
                ? super.loadClass(name, resolve)
                : defineClass(name, bytes, 0, bytes.length);
          }
        };
    ClassModel model = JarUpgrade.CLASS_FILES.parse(classes.get(Subject.class.getName()));
    assertFalse(
        model.methods().stream()
            .flatMap(it -> it.code().orElseThrow().elementStream())
            .anyMatch(InvokeDynamicInstruction.class::isInstance));

    var linked =
        (Supplier<?>) loader.loadClass(Subject.class.getName()).getConstructor().newInstance();
    assertEquals(new Subject().get(), linked.get());
  }
}
