package dev.opwright.emulator;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.opwright.emulator.hosts.Board;
import dev.opwright.emulator.hosts.Launch;
import java.lang.reflect.Executable;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PublicApiTest {
  /** Of the model, only what a loaded description and a tracer are given may show. */
  private static final Pattern INTERNAL =
      Pattern.compile(
          "dev\\.opwright\\.(emulator\\.(?!hosts)[a-z]|isa\\.(?![\\w.]*\\b(Processor|Instruction|Register|Memory)\\b))");

  @ParameterizedTest
  @ValueSource(
      classes = {
        Machine.class,
        AddressSpace.class,
        Device.class,
        Outcome.class,
        Symbols.class,
        Tracer.class,
        Launch.class,
        Board.class
      })
  void noSignatureShowsAnInternalType(Class<?> type) {
    assertEquals(
        List.of(),
        Stream.<Executable>concat(Stream.of(type.getConstructors()), Stream.of(type.getMethods()))
            .map(Executable::toGenericString)
            .filter(INTERNAL.asPredicate())
            .toList());
  }
}
