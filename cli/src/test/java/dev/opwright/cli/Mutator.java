package dev.opwright.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Damages a file a little, mostly with its own tokens, so that much of it still reaches far in. */
final class Mutator {
  private static final Pattern TOKEN = Pattern.compile("\\w+|[ \\t]+|.", Pattern.DOTALL);
  private static final List<String> NUMBERS =
      List.of(
          ("0 1 2 7 8 31 32 33 63 64 65 255 256 65535 65536 2147483647 2147483648 4294967296 "
                  + "9223372036854775807 18446744073709551615 99999999999999999999999 -1")
              .split(" "));

  private final Random random;

  Mutator(long seed) {
    random = new Random(seed);
  }

  byte[] binary(byte[] clean) {
    byte[] bytes = clean.clone();
    for (int changes = 1 + random.nextInt(3); changes > 0; changes--) {
      int[] values = {0, 1, 0x7F, 0x80, 0xFF, random.nextInt(256)};
      bytes[random.nextInt(bytes.length)] = (byte) values[random.nextInt(values.length)];
    }
    return random.nextInt(10) == 0 ? Arrays.copyOf(bytes, random.nextInt(bytes.length)) : bytes;
  }

  byte[] text(byte[] clean) {
    List<String> tokens =
        TOKEN.matcher(new String(clean, ISO_8859_1)).results().map(MatchResult::group).toList();
    var changed = new ArrayList<>(tokens);
    for (int changes = 1 + random.nextInt(2); changes > 0; changes--) {
      int at = random.nextInt(tokens.size());
      int end = Math.min(tokens.size(), at + 1 + random.nextInt(30));
      switch (random.nextInt(10)) {
        case 0 -> changed.set(at, "");
        case 1 -> changed.set(at, tokens.get(at) + pick(tokens));
        case 2 -> changed.set(at, Character.toString(random.nextInt(256)));
        case 3 ->
            Collections.fill(changed.subList(at, random.nextBoolean() ? end : tokens.size()), "");
        case 4 ->
            changed.set(random.nextInt(tokens.size()), String.join("", tokens.subList(at, end)));
        case 5, 6 -> changed.set(indexOf(tokens, "\\d.*"), pick(NUMBERS));
        case 7 ->
            changed.set(indexOf(tokens, "[^\\w\\s]"), tokens.get(indexOf(tokens, "[^\\w\\s]")));
        default -> changed.set(indexOf(tokens, "\\w+"), tokens.get(indexOf(tokens, "\\w+")));
      }
    }
    return String.join("", changed).getBytes(ISO_8859_1);
  }

  /** Some token of a kind, or any if they are rare. */
  private int indexOf(List<String> tokens, String kind) {
    int at = random.nextInt(tokens.size());
    for (int tries = 0; tries < 200 && !tokens.get(at).matches(kind); tries++) {
      at = random.nextInt(tokens.size());
    }
    return at;
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
