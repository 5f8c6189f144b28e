package dev.opwright.images.elf;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.opwright.diagnostics.Refusal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * An {@code ar} archive, in GNU's or BSD's format.
 *
 * @param index the member that defines each name, by the archive's own table; empty without one
 */
public record Archive(List<Member> members, Map<String, Member> index) {
  /** A file in it. Two may have one name, so each is equal only to itself. */
  public static final class Member {
    public final String name;
    public final ByteBuffer data;

    private Member(String name, ByteBuffer data) {
      this.name = name;
      this.data = data;
    }
  }

  private static final int MAGIC_SIZE = 8;
  private static final int HEADER_SIZE = 60;

  public static boolean recognises(byte[] file) {
    return file.length >= MAGIC_SIZE
        && List.of("!<arch>\n", "!<thin>\n").contains(new String(file, 0, MAGIC_SIZE, ISO_8859_1));
  }

  /** {@code malformed} words the refusal for a reason. */
  public static Archive read(byte[] file, Function<String, Refusal> malformed) {
    if (file[2] == 't') {
      throw malformed.apply("it is thin, and only names its members");
    }
    var members = new ArrayList<Member>();
    var byOffset = new HashMap<Long, Member>();
    Member table = null;
    String longNames = "";
    for (long at = MAGIC_SIZE; at < file.length; ) {
      String header =
          at + HEADER_SIZE > file.length ? "" : new String(file, (int) at, HEADER_SIZE, ISO_8859_1);
      long size = header.endsWith("`\n") ? number(header.substring(48, 58)) : -1;
      if (size < 0 || size > file.length - at - HEADER_SIZE) {
        throw malformed.apply("the member at %#x is damaged or cut short".formatted(at));
      }
      String name = header.substring(0, 16).strip();
      int start = (int) at + HEADER_SIZE;
      int inline =
          name.startsWith("#1/") ? (int) Math.clamp(number(name.substring(3)), 0, size) : 0;
      ByteBuffer data = ByteBuffer.wrap(file).slice(start + inline, (int) size - inline);
      if (name.equals("/") || name.equals("/SYM64/")) {
        table = new Member(name, data);
      } else if (name.equals("//")) {
        longNames = new String(file, start, (int) size, ISO_8859_1);
      } else {
        name =
            inline > 0 ? new String(file, start, inline, UTF_8).trim() : fullName(name, longNames);
        if (!name.startsWith("__.SYMDEF")) {
          members.add(new Member(name, data));
          byOffset.put(at, members.getLast());
        }
      }
      at += HEADER_SIZE + size + (size & 1);
    }
    return new Archive(members, table == null ? Map.of() : index(table, byOffset, malformed));
  }

  private static String fullName(String name, String longNames) {
    long offset = name.startsWith("/") ? number(name.substring(1)) : -1;
    int end =
        offset < 0 || offset > longNames.length() ? -1 : longNames.indexOf('\n', (int) offset);
    String full =
        end < 0 ? name : longNames.substring((int) offset, Math.min(end, (int) offset + 4096));
    return new String(
        (full.endsWith("/") ? full.substring(0, full.length() - 1) : full).getBytes(ISO_8859_1),
        UTF_8);
  }

  /** A decimal field; -1 if it is none. */
  private static long number(String field) {
    try {
      return Long.parseLong(field.strip());
    } catch (NumberFormatException _) {
      return -1;
    }
  }

  /** A count, that many offsets of members, and that many names. */
  private static Map<String, Member> index(
      Member table, Map<Long, Member> byOffset, Function<String, Refusal> malformed) {
    ByteBuffer in = table.data;
    int width = table.name.equals("/") ? 4 : 8;
    long count = in.remaining() < width ? -1 : width == 4 ? in.getInt() : in.getLong();
    var index = new LinkedHashMap<String, Member>();
    int name = count < 0 || count > in.remaining() / width ? -1 : (int) (count + 1) * width;
    for (long entry = 0; entry < count && name >= 0; entry++) {
      Member member = byOffset.get(width == 4 ? Integer.toUnsignedLong(in.getInt()) : in.getLong());
      int end = name;
      while (end < in.limit() && in.get(end) != 0) {
        end++;
      }
      if (member != null && end < in.limit()) {
        index.putIfAbsent(
            new String(in.array(), in.arrayOffset() + name, end - name, UTF_8), member);
      }
      name = member != null && end < in.limit() ? end + 1 : -1;
    }
    if (name < 0) {
      throw malformed.apply("its table of symbols is damaged");
    }
    return index;
  }
}
