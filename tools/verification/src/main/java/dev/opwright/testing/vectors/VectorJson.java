package dev.opwright.testing.vectors;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonPrimitive;
import dev.opwright.isa.behaviour.Limbs;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A vector as one JSON object. A mistake is a {@link JsonParseException} in a user's words. */
final class VectorJson {
  private static final List<String> KEYS =
      List.of("name", "initial", "final", "cycles", "ports", "trap", "delayed");

  /** A register may have over 64 bits, in many digits or as a string in hexadecimal. */
  private static final Pattern WIDE = Pattern.compile("\\d{19,310}|0[xX]\\p{XDigit}{1,256}");

  private VectorJson() {}

  static Vector read(JsonElement element) {
    JsonObject json = object(element, "a vector");
    for (String key : json.keySet()) {
      if (!KEYS.contains(key)) {
        throw new JsonParseException(
            "a vector has no key `" + key + "`; its keys are " + String.join(", ", KEYS));
      }
    }
    var ports = new ArrayList<Vector.PortAccess>();
    JsonElement listed = json.has("ports") ? json.get("ports") : new JsonArray();
    for (JsonElement entry : listed instanceof JsonArray list ? list.asList() : List.of(listed)) {
      if (!(entry instanceof JsonArray access
          && access.size() == 3
          && access.get(2) instanceof JsonPrimitive way
          && way.getAsString().matches("[rw]"))) {
        throw new JsonParseException("each of `ports` must be [address, value, \"r\" or \"w\"]");
      }
      ports.add(
          new Vector.PortAccess(
              number(access.get(0), "ports"),
              number(access.get(1), "ports"),
              way.getAsString().equals("w")));
    }
    JsonElement cycles = json.get("cycles");
    return new Vector(
        json.get("name") instanceof JsonPrimitive name ? name.getAsString() : "",
        state(object(json.get("initial"), "`initial`")),
        state(object(json.get("final"), "`final`")),
        cycles == null
            ? OptionalLong.empty()
            : OptionalLong.of(
                cycles instanceof JsonArray activity ? activity.size() : number(cycles, "cycles")),
        ports,
        trap(json.get("trap")),
        delayed(json.get("delayed")));
  }

  private static Vector.@Nullable Delayed delayed(@Nullable JsonElement element) {
    return element == null
        ? null
        : new Vector.Delayed(
            element.isJsonNull()
                ? OptionalLong.empty()
                : OptionalLong.of(number(element, "delayed")));
  }

  private static @Nullable String trap(@Nullable JsonElement element) {
    if (element instanceof JsonPrimitive name && name.isString()) {
      return name.getAsString();
    } else if (element != null) {
      throw new JsonParseException("`trap` must be the name of a trap");
    }
    return null;
  }

  private static JsonObject object(@Nullable JsonElement element, String what) {
    if (element instanceof JsonObject object) {
      return object;
    }
    throw new JsonParseException(
        what + (element == null ? " is missing" : " must be a JSON object"));
  }

  private static Vector.State state(JsonObject json) {
    var state = new Vector.State(new LinkedHashMap<>(), new LinkedHashMap<>());
    for (Map.Entry<String, JsonElement> entry : json.entrySet()) {
      String key = entry.getKey();
      if (entry.getValue() instanceof JsonArray pairs) {
        var cells = new LinkedHashMap<Long, Long>();
        for (JsonElement element : pairs) {
          if (!(element instanceof JsonArray pair && pair.size() == 2)) {
            throw new JsonParseException("each of `" + key + "` must be [address, value]");
          }
          long value = number(pair.get(1), key);
          if (cells.put(number(pair.get(0), key), value) instanceof Long other && other != value) {
            throw new JsonParseException("`" + key + "` has two values at " + pair.get(0));
          }
        }
        state.memories().put(key, cells);
      } else {
        state.registers().put(key, register(entry.getValue(), key));
      }
    }
    return state;
  }

  private static BigInteger register(JsonElement element, String key) {
    if (element instanceof JsonPrimitive value && WIDE.matcher(value.getAsString()).matches()) {
      String text = value.getAsString();
      return Character.isDigit(text.charAt(1))
          ? new BigInteger(text)
          : new BigInteger(text.substring(2), 16);
    }
    return Limbs.unsigned(number(element, key));
  }

  private static long number(JsonElement element, String key) {
    try {
      if (element instanceof JsonPrimitive value && !value.isString()) {
        return value.isBoolean()
            ? (value.getAsBoolean() ? 1 : 0)
            : Long.parseUnsignedLong(value.getAsString());
      }
    } catch (NumberFormatException _) {
      // The same mistake as any other kind of value.
    }
    throw new JsonParseException(
        "`" + key + "` must hold unsigned numbers of up to 64 bits, in plain digits");
  }

  static String write(Vector vector) {
    var json = new JsonObject();
    json.addProperty("name", vector.name());
    json.add("initial", json(vector.before()));
    json.add("final", json(vector.after()));
    vector.cycles().ifPresent(cycles -> json.addProperty("cycles", cycles));
    if (vector.trap() != null) {
      json.addProperty("trap", vector.trap());
    }
    if (vector.delayed() instanceof Vector.Delayed(OptionalLong target)) {
      json.addProperty("delayed", target.isEmpty() ? null : Limbs.unsigned(target.getAsLong()));
    }
    var ports = new JsonArray();
    for (Vector.PortAccess access : vector.ports()) {
      JsonArray entry = pair(access.address(), access.value());
      entry.add(access.write() ? "w" : "r");
      ports.add(entry);
    }
    if (!ports.isEmpty()) {
      json.add("ports", ports);
    }
    return json.toString();
  }

  private static JsonObject json(Vector.State state) {
    var json = new JsonObject();
    state
        .registers()
        .forEach(
            (name, value) ->
                json.add(
                    name,
                    value.bitLength() > Long.SIZE
                        ? new JsonPrimitive("0x" + value.toString(16))
                        : new JsonPrimitive(value)));
    state
        .memories()
        .forEach(
            (key, cells) -> {
              var pairs = new JsonArray();
              cells.forEach((address, value) -> pairs.add(pair(address, value)));
              json.add(key, pairs);
            });
    return json;
  }

  private static JsonArray pair(long address, long value) {
    var pair = new JsonArray();
    pair.add(Limbs.unsigned(address));
    pair.add(Limbs.unsigned(value));
    return pair;
  }
}
