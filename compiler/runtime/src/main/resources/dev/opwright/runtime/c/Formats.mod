IMPLEMENTATION MODULE Formats;

FROM SYSTEM IMPORT ADR, CAST, VAARG, CARDINAL8, CARDINAL16, CARDINAL32, CARDINAL64, INTEGER8, INTEGER16,
  INTEGER32, INTEGER64;
IMPORT Decimals, Numerals, Runtime;

TYPE
  Conversion = RECORD
    left, plus, space, alternate, zeros: BOOLEAN;
    width, precision, size: INTEGER;  (* precision is -1 if absent; size is in bytes *)
    position: INTEGER;                (* of the argument, as in %2$d; 0 if absent *)
    long: BOOLEAN;
    letter: CHAR
  END;
  (* As much as a list of arguments takes on any processor. *)
  List = ARRAY [1..1 + 3 * (SIZE(ADDRESS) DIV 8)] OF ADDRESS;
  Arguments = RECORD next, first: List; format: Chars END;
  ArgumentsAt = POINTER TO Arguments;

PROCEDURE Drain(VAR sink: Sink);
BEGIN
  IF sink.file >= 0 THEN
    IF NOT Runtime.Write(sink.file, sink.text, sink.used) THEN sink.failed := TRUE END;
    sink.used := 0
  END
END Drain;

PROCEDURE Put(VAR sink: Sink; ch: CHAR; times: INTEGER);
BEGIN
  WHILE times > 0 DO
    IF sink.used = sink.room THEN Drain(sink) END;
    IF sink.used < sink.room THEN sink.text^[sink.used] := ch; INC(sink.used) END;
    INC(sink.total); DEC(times)
  END
END Put;

(* Writes what stands before so many characters: padding, a prefix such as a sign, and zeros.
   Gives the padding that is to follow them. *)
PROCEDURE Open(VAR sink: Sink; VAR c: Conversion; prefix: ARRAY OF CHAR; zeros, length: INTEGER): INTEGER;
VAR padding, at: INTEGER;
BEGIN
  IF zeros < 0 THEN zeros := 0 END;
  padding := c.width - LENGTH(prefix) - zeros - length;
  IF c.zeros AND NOT c.left AND (padding > 0) THEN INC(zeros, padding); padding := 0 END;
  IF NOT c.left THEN Put(sink, " ", padding); padding := 0 END;
  FOR at := 1 TO LENGTH(prefix) DO Put(sink, prefix[at - 1], 1) END;
  Put(sink, "0", zeros);
  RETURN padding
END Open;

(* A character in the letter case of the conversion. *)
PROCEDURE Cased(VAR c: Conversion; ch: CHAR): CHAR;
BEGIN
  IF (c.letter < "a") OR (ch < "A") THEN RETURN ch ELSE RETURN CHR(ORD(ch) + 32) END
END Cased;

PROCEDURE Field(VAR sink: Sink; VAR c: Conversion; prefix: ARRAY OF CHAR; zeros: INTEGER; text: Chars; length: INTEGER);
VAR padding, at: INTEGER;
BEGIN
  padding := Open(sink, c, prefix, zeros, length);
  FOR at := 0 TO length - 1 DO Put(sink, text^[at], 1) END;
  Put(sink, " ", padding)
END Field;

(* Text is never padded with zeros. *)
PROCEDURE Text(VAR sink: Sink; VAR c: Conversion; text: Chars; length: INTEGER);
BEGIN c.zeros := FALSE; Field(sink, c, "", 0, text, length) END Text;

PROCEDURE Sign(VAR c: Conversion; negative: BOOLEAN): CHAR;
BEGIN
  IF negative THEN RETURN "-" ELSIF c.plus THEN RETURN "+" ELSIF c.space THEN RETURN " " END;
  RETURN 0C
END Sign;

PROCEDURE NextWhole(arguments: ADDRESS; size: INTEGER; signed: BOOLEAN): INTEGER64;
VAR word: INTEGER32;
BEGIN
  IF size = 8 THEN RETURN VAARG(arguments, INTEGER64) END;
  word := VAARG(arguments, INTEGER32);
  IF size = 1 THEN
    IF signed THEN RETURN INTEGER8(word) ELSE RETURN CARDINAL8(word) END
  ELSIF size = 2 THEN
    IF signed THEN RETURN INTEGER16(word) ELSE RETURN CARDINAL16(word) END
  END;
  IF signed THEN RETURN word ELSE RETURN CARDINAL32(word) END
END NextWhole;

PROCEDURE Whole(VAR sink: Sink; VAR c: Conversion; arguments: ADDRESS);
VAR digits: ARRAY [0..65] OF CHAR; prefix: ARRAY [0..3] OF CHAR; base, length, at: CARDINAL;
  value: INTEGER64; signed: BOOLEAN;
BEGIN
  signed := (c.letter = "d") OR (c.letter = "i");
  value := NextWhole(arguments, c.size, signed);
  prefix := ""; base := 10; length := 0; at := 0;
  IF c.letter = "p" THEN
    IF value = 0 THEN Text(sink, c, ADR("(nil)"), 5); RETURN END;
    c.letter := "x"; c.alternate := TRUE; prefix[0] := Sign(c, FALSE); at := LENGTH(prefix)
  END;
  IF signed THEN
    prefix[0] := Sign(c, value < 0); value := ABS(value)
  ELSIF c.letter = "o" THEN
    base := 8;
    IF c.alternate AND ((value # 0) OR (c.precision = 0)) THEN Numerals.Put("0", digits, length) END
  ELSIF c.letter # "u" THEN
    base := 2 + 14 * ORD(CAP(c.letter) = "X");
    IF c.alternate AND (value # 0) THEN prefix[at] := "0"; prefix[at + 1] := c.letter END
  END;
  IF (value # 0) OR (c.precision # 0) THEN Numerals.PutWide(CARDINAL64(value), base, digits, length) END;
  FOR at := 1 TO length DO digits[at - 1] := Cased(c, digits[at - 1]) END;
  IF c.precision >= 0 THEN c.zeros := FALSE END;
  Field(sink, c, prefix, c.precision - INTEGER(length), ADR(digits), length)
END Whole;

(* The digits of %a, as a decimal's, and the power of two. *)
PROCEDURE Hexadecimal(bits: CARDINAL64; places: INTEGER; VAR d: Decimals.Decimal): INTEGER;
CONST hidden = 10000000000000H;
VAR exponent, at: INTEGER; unit: CARDINAL64;
BEGIN
  exponent := bits DIV hidden MOD 2048; bits := bits MOD hidden;
  IF exponent # 0 THEN INC(bits, hidden) ELSIF bits # 0 THEN exponent := 1 ELSE exponent := 1023 END;
  IF (places >= 0) AND (places < 13) THEN
    unit := 1;
    FOR at := places TO 12 DO unit := unit * 16 END;
    bits := (bits + unit DIV 2 - 1 + bits DIV unit MOD 2) DIV unit * unit
  END;
  d.count := 0;
  FOR at := 13 TO 0 BY -1 DO
    d.digits[at] := bits MOD 16; bits := bits DIV 16;
    IF (d.count = 0) AND (d.digits[at] # 0) THEN d.count := at + 1 END
  END;
  RETURN exponent - 1023
END Hexadecimal;

PROCEDURE Real(VAR sink: Sink; VAR c: Conversion; arguments: ADDRESS);
VAR d: Decimals.Decimal; x: REAL; prefix: ARRAY [0..3] OF CHAR; tail: ARRAY [0..7] OF CHAR;
  before, places, exponent, first, padding, at: INTEGER; length: CARDINAL; mark, digit: CHAR; point: BOOLEAN;
BEGIN
  x := VAARG(arguments, REAL); Decimals.FromReal(x, d);
  prefix := ""; prefix[0] := Sign(c, CAST(INTEGER64, x) < 0);
  IF d.class # Decimals.finite THEN
    IF d.class = Decimals.infinite THEN tail := "INF" ELSE tail := "NAN" END;
    FOR at := 0 TO 2 DO tail[at] := Cased(c, tail[at]) END;
    c.zeros := FALSE; Field(sink, c, prefix, 0, ADR(tail), 3);
    RETURN
  END;
  places := c.precision; before := 1; mark := "E";
  IF CAP(c.letter) = "A" THEN
    exponent := Hexadecimal(CAST(CARDINAL64, x), places, d); mark := "P";
    IF places < 0 THEN places := d.count - 1 END;
    length := LENGTH(prefix); prefix[length] := "0"; prefix[length + 1] := Cased(c, "X")
  ELSE
    IF places < 0 THEN places := 6 END;
    CASE CAP(c.letter) OF
      "F": Decimals.Round(d, d.point + places); mark := 0C
    | "E": Decimals.Round(d, places + 1)
    ELSE
      INC(places, ORD(places = 0)); Decimals.Round(d, places);
      IF (d.point >= -3) AND (d.point <= places) THEN mark := 0C END;
      IF NOT c.alternate THEN places := d.count END;
      IF mark = 0C THEN DEC(places, d.point) ELSE DEC(places) END
    END;
    IF mark = 0C THEN before := d.point END;
    exponent := d.point - 1
  END;
  length := 0;
  IF mark # 0C THEN
    Numerals.Put(Cased(c, mark), tail, length);
    IF exponent < 0 THEN Numerals.Put("-", tail, length) ELSE Numerals.Put("+", tail, length) END;
    IF (mark = "E") AND (ABS(exponent) < 10) THEN Numerals.Put("0", tail, length) END;
    Numerals.PutCard(ABS(exponent), 10, tail, length)
  END;
  IF places < 0 THEN places := 0 END;
  IF before > 0 THEN first := 0 ELSE first := before - 1 END;
  point := (places > 0) OR c.alternate;
  padding := Open(sink, c, prefix, 0, before - first + ORD(point) + places + INTEGER(length));
  FOR at := first TO before + places - 1 DO
    digit := Decimals.Digit(d, at);
    IF digit > "9" THEN digit := Cased(c, CHR(ORD(digit) + 7)) END;
    Put(sink, digit, 1); Put(sink, ".", ORD(point AND (at = before - 1)))
  END;
  FOR at := 1 TO length DO Put(sink, tail[at - 1], 1) END;
  Put(sink, " ", padding)
END Real;

(* The compiler puts this in place of Real if the program passes no real number after "...". *)
PROCEDURE NoReal(VAR sink: Sink; VAR c: Conversion; arguments: ADDRESS);
BEGIN sink.failed := TRUE END NoReal;

(* As in C's own locale, a wide character must be one of ASCII. *)
PROCEDURE String(VAR sink: Sink; VAR c: Conversion; string: ADDRESS);
VAR wide: POINTER TO ARRAY [0..MAX(INTEGER32)] OF CARDINAL32; length, padding, at: INTEGER;
BEGIN
  IF c.precision < 0 THEN c.precision := MAX(INTEGER) END;
  IF string = NIL THEN
    Text(sink, c, ADR("(null)"), 6 * ORD(c.precision >= 6))
  ELSIF NOT c.long THEN
    Text(sink, c, string, Runtime.Length(string, c.precision))
  ELSE
    wide := string; length := 0; c.zeros := FALSE;
    WHILE (length < c.precision) AND (wide^[length] # 0) DO
      IF wide^[length] > 127 THEN sink.failed := TRUE; RETURN END;
      INC(length)
    END;
    padding := Open(sink, c, "", 0, length);
    FOR at := 0 TO length - 1 DO Put(sink, CHR(wide^[at]), 1) END;
    Put(sink, " ", padding)
  END
END String;

PROCEDURE Count(total, size: INTEGER; place: ADDRESS);
VAR byte: POINTER TO INTEGER8; half: POINTER TO INTEGER16; word: POINTER TO INTEGER32; long: POINTER TO INTEGER64;
BEGIN
  CASE size OF
    1: byte := place; byte^ := total
  | 2: half := place; half^ := total
  | 4: word := place; word^ := total
  ELSE long := place; long^ := total
  END
END Count;

PROCEDURE Number(VAR format: Chars): INTEGER;
VAR value: INTEGER;
BEGIN
  value := 0;
  WHILE (format^[0] >= "0") AND (format^[0] <= "9") DO
    value := value * 10 + ORD(format^[0]) - ORD("0"); INC(format)
  END;
  RETURN value
END Number;

(* Takes the 2$ of %2$d, if there is such a thing. *)
PROCEDURE Position(VAR format: Chars): INTEGER;
VAR after: Chars; position: INTEGER;
BEGIN
  after := format; position := Number(after);
  IF after^[0] # "$" THEN RETURN 0 END;
  format := after; INC(format);
  RETURN position
END Position;

(* The width or the precision. With no arguments at hand, a star is only passed over. *)
PROCEDURE Amount(VAR format: Chars; arguments: ArgumentsAt): INTEGER;
VAR position: INTEGER;
BEGIN
  IF format^[0] # "*" THEN RETURN Number(format) END;
  INC(format); position := Position(format);
  IF arguments = NIL THEN RETURN 0 END;
  RETURN VAARG(Seek(arguments^, position), INTEGER32)
END Amount;

(* The list, with the argument at a position next. Conversions tell the sizes of those before. *)
PROCEDURE Seek(VAR arguments: Arguments; position: INTEGER): ADDRESS;
VAR passed, size: INTEGER; format: Chars; c: Conversion; whole: INTEGER64; real: REAL;
BEGIN
  IF position # 0 THEN arguments.next := arguments.first END;
  FOR passed := 1 TO position - 1 DO
    format := arguments.format; c.position := 0;
    WHILE (format^[0] # 0C) AND (c.position # passed) DO
      IF format^[0] = "%" THEN INC(format); Scan(format, NIL, c) ELSE INC(format) END
    END;
    IF c.position # passed THEN c.letter := "c" END;
    CASE CAP(c.letter) OF
      "A", "E".."G": size := 0
    | "N", "S": size := SIZE(ADDRESS)
    | "C": size := 4
    ELSE size := c.size
    END;
    IF size = 0 THEN real := VAARG(ADR(arguments.next), REAL) ELSE whole := NextWhole(ADR(arguments.next), size, FALSE) END
  END;
  RETURN ADR(arguments.next)
END Seek;

PROCEDURE Scan(VAR format: Chars; arguments: ArgumentsAt; VAR c: Conversion);
BEGIN
  Runtime.Fill(ADR(c), SIZE(c), 0C);
  c.position := Position(format);
  LOOP
    CASE format^[0] OF
      "-": c.left := TRUE
    | "+": c.plus := TRUE
    | " ": c.space := TRUE
    | "#": c.alternate := TRUE
    | "0": c.zeros := TRUE
    | "'":  (* C's own locale groups no digits. *)
    ELSE EXIT
    END;
    INC(format)
  END;
  c.width := Amount(format, arguments); c.precision := -1; c.size := 4;
  IF c.width < 0 THEN c.left := TRUE; c.width := -c.width END;
  IF format^[0] = "." THEN INC(format); c.precision := Amount(format, arguments) END;
  LOOP
    CASE format^[0] OF
      "h": c.size := c.size DIV 2
    | "l":
        c.long := TRUE;
        IF format^[1] = "l" THEN c.size := 8; INC(format) ELSE c.size := SIZE(LONGINT) END
    | "j", "q", "L": c.size := 8
    | "z", "t": c.size := SIZE(ADDRESS)
    ELSE EXIT
    END;
    INC(format)
  END;
  c.letter := format^[0];
  IF c.letter = "p" THEN c.size := SIZE(ADDRESS) END;
  IF c.letter # 0C THEN INC(format) END
END Scan;

PROCEDURE Convert(VAR sink: Sink; VAR c: Conversion; arguments: ADDRESS);
VAR code: CARDINAL32; ch: CHAR;
BEGIN
  CASE c.letter OF
    "d", "i", "u", "o", "x", "X", "b", "B", "p": Whole(sink, c, arguments)
  | "a", "e".."g", "A", "E".."G": Real(sink, c, arguments)
  | "c":
      code := VAARG(arguments, CARDINAL32); ch := CHR(code MOD 256);
      IF c.long AND (code > 127) THEN sink.failed := TRUE ELSE Text(sink, c, ADR(ch), 1) END
  | "s": String(sink, c, VAARG(arguments, ADDRESS))
  | "n": Count(sink.total, c.size, VAARG(arguments, ADDRESS))
  | "%": Put(sink, "%", 1)
  ELSE sink.failed := TRUE
  END
END Convert;

PROCEDURE Print(file: INTEGER; text, room: ADDRESS; format: Chars; list: ADDRESS): INTEGER;
VAR sink: Sink; c: Conversion; arguments: Arguments; ch: CHAR; buffer: ARRAY [0..16 * SIZE(ADDRESS) - 1] OF CHAR;
BEGIN
  sink.file := file; sink.used := 0; sink.total := 0; sink.text := text; sink.room := room; sink.failed := FALSE;
  IF file >= 0 THEN sink.text := ADR(buffer); sink.room := SIZE(buffer) END;
  Runtime.Move(ADR(arguments.first), list, SIZE(List)); arguments.next := arguments.first; arguments.format := format;
  WHILE (format^[0] # 0C) AND NOT sink.failed DO
    ch := format^[0]; INC(format);
    IF ch # "%" THEN
      Put(sink, ch, 1)
    ELSE
      Scan(format, ADR(arguments), c); Convert(sink, c, Seek(arguments, c.position))
    END
  END;
  Drain(sink);
  IF (file < 0) AND (text # NIL) THEN sink.text^[sink.used] := 0C END;
  IF sink.failed THEN RETURN -1 ELSE RETURN sink.total END
END Print;

END Formats.
