package dev.opwright.backend.platform;

import dev.opwright.backend.lower.Linking;
import dev.opwright.backend.select.Selector;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** What a compiled program runs on: where it lies, and how it reaches the outside. */
public sealed interface Platform permits LinuxPlatform, BarePlatform {
  /** The host that a description has a section for; Linux if it has both. */
  static Platform of(Selector selector, boolean bare) {
    return !bare && selector.target().description().sections().containsKey("host linux")
        ? new LinuxPlatform(selector.target())
        : new BarePlatform(selector);
  }

  /** What the description would have to add, each as a sentence. */
  List<String> lacks();

  /** Where the code starts, or for Linux, an address that it does not start above. */
  long origin();

  /** An address of the data memory that no code, data or frame passes. */
  long limit();

  /** What the stack pointer starts as, unless the host sets it. */
  OptionalLong stackTop();

  /** The name of the file of its primitives. */
  String library();

  /** The values of that file's placeholders. */
  Map<String, String> facts();

  Linking.@Nullable Intrinsic intrinsic(String name);
}
