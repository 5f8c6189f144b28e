package dev.opwright.c.preprocess;

import dev.opwright.diagnostics.Source;
import dev.opwright.diagnostics.Span;
import org.jspecify.annotations.Nullable;

/** A token, which knows where it was written and through which macros it came. */
public final class Token {
  static final int AFTER_SPACE = 1;
  static final int STARTS_LINE = 2;

  /** It names a macro within that macro's own expansion, and so is never expanded. */
  static final int PAINTED = 4;

  private final Kind kind;
  private final String text;
  final Inclusion file;
  final int start;
  final int end;
  final int flags;

  /** The macro's name in the call that gave this token; null if it stands in the text. */
  final @Nullable Token call;

  /** Set once, as the token leaves the preprocessor. */
  @Nullable PragmaState state;

  Token(
      Kind kind, String text, Inclusion file, int start, int end, int flags, @Nullable Token call) {
    this.kind = kind;
    this.text = text;
    this.file = file;
    this.start = start;
    this.end = end;
    this.flags = flags;
    this.call = call;
  }

  public Kind kind() {
    return kind;
  }

  public String text() {
    return text;
  }

  public boolean is(Kind other) {
    return kind == other;
  }

  boolean is(String word) {
    return text.equals(word);
  }

  boolean has(int flag) {
    return (flags & flag) != 0;
  }

  Token withFlags(int others) {
    return others == flags ? this : new Token(kind, text, file, start, end, others, call);
  }

  Token spaced(boolean space) {
    return withFlags(space ? flags | AFTER_SPACE : flags & ~AFTER_SPACE);
  }

  Token calledAt(Token name) {
    return new Token(kind, text, file, start, end, flags, name);
  }

  /** Another token in the same place. */
  public Token as(Kind otherKind, String otherText) {
    var other = new Token(otherKind, otherText, file, start, end, flags & ~PAINTED, call);
    other.state = state;
    return other;
  }

  /** The empty place just after it, where something is missing. */
  public Token after() {
    return new Token(kind, text, file, end, end, flags, call);
  }

  /** Whether a macro's body holds it. */
  public boolean isFromMacro() {
    return call != null;
  }

  /** Whether it is written in a header of the compiler or the system. */
  public boolean isSystem() {
    return file.system;
  }

  /** Whether it comes from a header. */
  public boolean isIncluded() {
    return outermost().file.includedAt != null;
  }

  /** The limit that #pragma pack puts on alignment here, or 0. */
  public int packing() {
    return state == null ? 0 : state.packing();
  }

  /** The token in the text that it comes from: itself, or the name of the outermost macro. */
  Token outermost() {
    Token token = this;
    while (token.call != null) {
      token = token.call;
    }
    return token;
  }

  /** The file that {@code __FILE__} would give here. */
  public String fileName() {
    Token place = outermost();
    return place.file.nameAt(place.start);
  }

  /** The line that {@code __LINE__} would give here. */
  public int line() {
    Token place = outermost();
    return place.file.lineAt(place.start);
  }

  public int column() {
    return outermost().span().column();
  }

  /** The same token or, if a macro of the system's gave it, the user's call of that macro. */
  Token visible() {
    Token token = this;
    while (token.file.system && token.call != null) {
      token = token.call;
    }
    return token;
  }

  /** Its place, from which the calls of macros can be reached. */
  public Span span() {
    Token token = visible();
    SplicedText spliced = token.file.spliced;
    Source source =
        token.call == null ? spliced.source : spliced.source.calledAt(token.call.span());
    int last = spliced.original(Math.max(0, token.end - 1)) + Math.min(1, token.end);
    return source.span(token.start == token.end ? last : spliced.original(token.start), last);
  }

  /** As a message shows it. */
  public String quoted() {
    return kind == Kind.END
        ? text
        : "`" + (text.length() > 60 ? text.substring(0, 57) + "..." : text) + "`";
  }

  @Override
  public String toString() {
    return text;
  }
}
