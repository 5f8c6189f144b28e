package dev.opwright.backend.derive;

import dev.opwright.backend.codes.BackendCode;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.isa.model.Place;
import dev.opwright.isa.model.Section;
import java.util.LinkedHashMap;
import java.util.List;

/** Reads the registers that an {@code abi} section lists, and refuses what is wrong with them. */
final class AbiKeys {
  static final List<String> ROLES =
      List.of("stack_pointer", "return_address", "arguments", "results", "saved", "temporaries");

  private static final int MAX_LISTED = 63;

  private AbiKeys() {}

  /** The words of all registers that have a role. */
  static List<Unit> listed(Section abi, int bits) {
    var roles = new LinkedHashMap<Unit, String>();
    for (String key : ROLES) {
      if (abi.places(key).size() > 1 && ROLES.indexOf(key) < 2) {
        throw refusal(abi, key, "`" + key + "` takes one register");
      }
      for (Place place : abi.places(key)) {
        if (place.width() != bits && (bits > 8 || place.width() != 2 * bits)) {
          throw refusal(abi, "arguments", "the registers of `abi` differ in width");
        }
        for (Unit word : words(abi, key, place, bits)) {
          String other = roles.put(word, key);
          // Where registers are narrow, arguments take so many that some must be kept too.
          if (other != null
              && !(other.equals("arguments")
                  && (key.equals("results") || key.equals("saved") && bits == 8))) {
            throw refusal(abi, key, "`" + place.name() + "` is already in `" + other + "`");
          } else if (mentions(abi, "reserved", word)) {
            throw refusal(abi, key, "`" + place.name() + "` is also reserved");
          } else if (mentions(abi, "clobbers", word)) {
            throw refusal(abi, "clobbers", "`" + place.name() + "` is already in `" + key + "`");
          } else if (roles.size() > MAX_LISTED) {
            throw refusal(abi, key, "the compiler uses at most " + MAX_LISTED + " registers");
          }
        }
      }
    }
    return List.copyOf(roles.keySet());
  }

  private static boolean mentions(Section abi, String key, Unit word) {
    return abi.places(key).stream().anyMatch(it -> word.element().equals(it.register()));
  }

  /** The words of the registers under a key, each register's lowest first. */
  static List<Unit> words(Section abi, String key, int bits) {
    return abi.places(key).stream().flatMap(it -> words(abi, key, it, bits).stream()).toList();
  }

  private static List<Unit> words(Section abi, String key, Place place, int bits) {
    return pieces(abi, key, place).stream().flatMap(it -> it.split(bits).stream()).toList();
  }

  static List<Unit> pieces(Section abi, String key, Place place) {
    if (!(Unit.piecesOf(place.meaning(), place.width()) instanceof List<Unit> pieces)) {
      throw refusal(abi, key, "`" + place.name() + "` is not a register that can be assigned");
    }
    return pieces;
  }

  static Refusal refusal(Section abi, String key, String message) {
    Section.Entry entry = abi.entries().getOrDefault(key, abi.entries().values().iterator().next());
    return new Refusal(Diagnostic.at(BackendCode.BAD_ABI, entry.span(), message));
  }
}
