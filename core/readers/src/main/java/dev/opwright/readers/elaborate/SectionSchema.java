package dev.opwright.readers.elaborate;

import dev.opwright.diagnostics.Span;
import dev.opwright.diagnostics.Suggestions;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.isa.model.Place;
import dev.opwright.isa.model.Section.Fact;
import dev.opwright.readers.syntax.Term;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** The sections that Opwright's tools read, their keys, and the values that each key takes. */
final class SectionSchema {
  /**
   * A line gives keys, a colon, and then their values in order. {@code |} parts alternatives, and
   * {@code ...} lets those before it repeat. A value is a word of {@link #KINDS}, a range of
   * numbers such as {@code 1..8}, or one string in quotes. The key {@code *} stands for any other.
   */
  private static final String TABLE =
      """
      [assembly]
      dialect padding pool_jump: string
      separator: character
      prologue name_suffixes: string ...
      data_origin: number
      placement: string memory ...
      comments data_names comma_lists reversed_lists ports: string ...
      whole_before_comma synonyms processors: string string ...
      memory_name: string string
      hex: "0x" | "$" | "#" | "&"
      hex_marks: "#" | "&" | "#" "&" | "&" "#"
      word: 1..8
      short_padding: 0..255 ...
      overflow: "warn" | "error"
      characters: character number ...

      [pasmo]
      lacks: string ...

      [sjasmplus]
      lacks: string ...

      [acme]
      plain_words: string ...

      [ca65]
      lacks: string ...

      [elf]
      machine: 0..65535
      flags other_flags: 0..4294967295
      memories: memory number ...
      function_bits: 1..255
      code_mark: string
      addends: "explicit" | "implicit"
      object_section: string number hex
      origin: number
      class: 32..32 | 64..64
      extensions versions: string ...
      attributes: string 1..127
      [device]
      host: "bare" | "cpm" | "linux"
      origin: number
      *: number number | number number string

      [abi]
      stack_pointer return_address: place
      arguments results saved temporaries reserved clobbers: place ...
      alignment int_size pointer_size origin stack_top ram_end: number
      signed_char double_size long_double_size wchar_size max_alignment short_enums: number
      argument_step by_value returned: number
      from_last split_arguments even_pairs variadic_registers plain_handlers: 0..1
      assumes: place number ...
      float_arguments float_results float_saved: place ...
      float_assumes: place number ...
      cells: number number
      interrupt_entry interrupt_return atomic_start atomic_end: string ...
      start_code put_code get_code stop_code: string ...

      [vectors]
      entry: string
      *: number | number string string

      [constraints]
      memory constant prologue: string
      *: place ...

      [defines]
      *: number | string

      [host linux]
      memory: memory
      trap: string
      number: place
      arguments: place ...
      result error stack return_address: target
      start: code
      triplet architecture: string
      capabilities: number
      absent: number ...
      read write readv writev open openat close lseek llseek unlink unlinkat renameat: number
      mkdirat ioctl brk mmap munmap clock_gettime getpid exit exit_group: number
      renameat2 fstat set_tid_address: number
      pread64 pwrite64 dup dup3 pipe2 fcntl truncate ftruncate fsync fdatasync getdents64: number
      newfstatat statx faccessat faccessat2 readlinkat symlinkat linkat utimensat: number
      fchmod fchmodat chdir fchdir getcwd umask mremap mprotect madvise msync flush_icache: number
      rt_sigaction rt_sigprocmask rt_sigpending sigaltstack kill tkill tgkill: number
      gettid getppid getuid geteuid getgid getegid set_robust_list futex getrandom uname: number
      clock_getres gettimeofday nanosleep clock_nanosleep times getrusage sysinfo: number
      sched_yield sched_getaffinity prlimit64 ppoll pselect6: number

      [host cpm]
      function byte address: place
      result: target ...
      stack result_high: target
      return: code
      jump: number

      [host bare]
      memory: memory
      console console_ready image_start stack_top stop clock alarm software: address
      constant: address number ...
      absent: number number string ...
      success failure port_mask first_alarm: number
      compiled_console compiled_stop: address
      report reply compiled_mark: string
      uart: "16550"
      halt: place | number
      exit: string place
      line software_line: target
      count: place ...
      ns16550 finisher: address
      clint: number target target | number target target place
      [sim65]
      cpu: 0..255
      low high: target
      count: place
      return: code

      [semihosting]
      trap symbol: string
      operation parameter stack: place
      result: target
      before after: 0..255 ...

      [gdb]
      architecture feature: string
      watchpoints: "before" | "after"
      layout: "described" | "fixed"
      registers floats: string ...
      features: string string ...

      [emulator]
      cycle_counters: place ...
      alignment: number
      misaligned_target fault_address protected: place
      permits: test
      data_alignment: 2..64

      [gnu]
      architecture architecture_option: string
      architecture_tags other_tags other_extensions dynamic_only formats short_formats: string ...
      extensions implied rivals switches constant_forms: string string ...
      table_modifiers thread_modifiers: string string ...
      outward_jumps: string 1..64 ...
      indirect: string string string
      options_off: string ...
      end_alignment: 1..65536
      dot: "this" | "next"
      field_names: string number ...
      lengths: number number 1..8 ...

      [relocations]
      *: 0..254 string | 0..254 string string
      [relaxations]
      option suffix: string
      statements: string ...
      [gas]
      word: string
      """;

  /** Each kind of value, as a message names it. */
  private static final Map<String, String> KINDS =
      Map.of(
          "number",
          "a number",
          "string",
          "a string that is not empty",
          "character",
          "one character in quotes",
          "hex",
          "pairs of hex digits in quotes",
          "memory",
          "the name of a memory",
          "place",
          "a register or another place",
          "target",
          "a place that can be assigned",
          "address",
          "an address or a cell such as io[1]",
          "code",
          "a block of code",
          "test",
          "a function of three parameters");

  private static final Map<String, Map<String, String>> SECTIONS = parse();

  private SectionSchema() {}

  private static Map<String, Map<String, String>> parse() {
    var sections = new LinkedHashMap<String, Map<String, String>>();
    for (String line : TABLE.split("\n")) {
      if (line.startsWith("[")) {
        sections.put(line.substring(1, line.length() - 1), new LinkedHashMap<>());
      } else if (!line.isEmpty()) {
        int colon = line.indexOf(':');
        for (String key : line.substring(0, colon).split(" ")) {
          sections.lastEntry().getValue().put(key, line.substring(colon + 2));
        }
      }
    }
    return sections;
  }

  private static Map<String, String> keysOf(String title) {
    return SECTIONS.getOrDefault(title.startsWith("device ") ? "device" : title, Map.of());
  }

  /**
   * Any other title is that of a user's own section, unless it looks like a slip for one of ours.
   */
  static void checkTitle(Term.Name title) {
    String text = title.text();
    if (!keysOf(text).isEmpty() && !text.equals("device")) {
      return;
    }
    List<String> hosts = SECTIONS.keySet().stream().filter(it -> it.startsWith("host ")).toList();
    String meant =
        hosts.contains("host " + text)
            ? "host " + text
            : Suggestions.closest(text, SECTIONS.keySet());
    if (text.startsWith("host ") || text.equals("host") || text.equals("device")) {
      throw IsaCode.UNKNOWN_NAME.refusal(
          title.span(),
          "there is no section `" + text + "`",
          Suggestions.didYouMean(
              text, hosts, "write `device NAME`, or one of `" + String.join("`, `", hosts) + "`"));
    } else if (meant != null) {
      throw IsaCode.UNKNOWN_NAME.refusal(
          title.span(),
          "there is no section `" + text + "`",
          "did you mean `" + meant + "`? A section for your own tools needs a name less like it");
    }
  }

  /** Comes before the values are worked out, since a misspelt key explains wrong values. */
  static void checkKey(String title, Term.Name key) {
    Map<String, String> keys = keysOf(title);
    if (!keys.isEmpty() && !keys.containsKey(key.text()) && !keys.containsKey("*")) {
      throw IsaCode.UNKNOWN_NAME.refusal(
          key.span(),
          "`" + title + "` has no key `" + key.text() + "`",
          Suggestions.didYouMean(
              key.text(), keys.keySet(), "its keys are " + String.join(", ", keys.keySet())));
    }
  }

  static void checkValues(String title, Term.Name key, List<Fact> facts, Predicate<String> memory) {
    Map<String, String> keys = keysOf(title);
    String values = keys.getOrDefault(key.text(), keys.get("*"));
    if (values == null) {
      return;
    }
    var ways = new ArrayList<List<String>>();
    for (String way : values.split("\\|")) {
      List<String> kinds = List.of(way.strip().split(" "));
      if (fit(kinds, facts, memory)) {
        return;
      }
      ways.add(kinds);
    }
    throw wrongValues(key.span(), key.text(), ways, keys);
  }

  private static RuntimeException wrongValues(
      Span span, String key, List<List<String>> ways, Map<String, String> keys) {
    String wanted =
        "give it " + String.join(", or ", ways.stream().map(SectionSchema::describe).toList());
    return IsaCode.MISUSE.refusal(
        span,
        "`" + key + "` cannot take these values",
        keys.containsKey(key)
            ? wanted
            : Suggestions.didYouMean(key, keys.keySet(), "it names a region, so " + wanted));
  }

  private static boolean fit(List<String> kinds, List<Fact> facts, Predicate<String> memory) {
    boolean repeats = kinds.getLast().equals("...");
    int count = repeats ? kinds.size() - 1 : kinds.size();
    boolean fits = repeats ? facts.size() % count == 0 : facts.size() == count;
    for (int at = 0; fits && at < facts.size(); at++) {
      fits = is(kinds.get(at % count), facts.get(at), memory);
    }
    return fits;
  }

  private static boolean is(String kind, Fact fact, Predicate<String> memory) {
    if (fact instanceof Fact.Number(long value)) {
      int dots = kind.indexOf("..");
      return dots > 0
          ? value >= Long.parseLong(kind.substring(0, dots))
              && value <= Long.parseLong(kind.substring(dots + 2))
          : kind.equals("number") || kind.equals("address");
    } else if (fact instanceof Fact.Text(String text)) {
      return switch (kind) {
        case "string" -> !text.isBlank();
        case "character" -> text.codePointCount(0, text.length()) == 1;
        case "memory" -> memory.test(text);
        case "hex" -> text.replace(" ", "").matches("(?:\\p{XDigit}{2})*+");
        default -> kind.startsWith("\"") && text.equals(kind.substring(1, kind.length() - 1));
      };
    } else if (fact instanceof Fact.State(Place place)) {
      return switch (kind) {
        case "place" -> true;
        case "target" -> place.meaning().write() != null;
        case "address" ->
            place.meaning().reading().body().getFirst() instanceof Stmt.Load(_, _, Expr.Const _);
        default -> false;
      };
    }
    return fact instanceof Fact.Test test
        ? kind.equals("test") && test.parameters() == 3
        : kind.equals("code");
  }

  private static String describe(List<String> kinds) {
    List<String> each =
        kinds.stream()
            .filter(kind -> !kind.equals("..."))
            .map(
                kind ->
                    kind.contains("..")
                        ? "a number from " + kind.replace("..", " to ")
                        : KINDS.getOrDefault(kind, kind))
            .toList();
    return String.join(" and ", each) + (each.size() < kinds.size() ? ", once or more" : "");
  }
}
