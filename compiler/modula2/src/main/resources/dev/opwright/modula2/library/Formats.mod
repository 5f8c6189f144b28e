IMPLEMENTATION MODULE Formats;

FROM SYSTEM IMPORT ADR, VAARG, CARDINAL8, CARDINAL16, CARDINAL32, CARDINAL64, INTEGER8, INTEGER16,
  INTEGER32, INTEGER64;
IMPORT Numerals, RealText, Runtime;

TYPE
  Conversion = RECORD
    left, plus, space, alternate, zeros: BOOLEAN;
    width, precision, size: INTEGER;  (* precision is -1 if absent; size is in bytes *)
    letter: CHAR
  END;

PROCEDURE Drain(VAR sink: Sink);
BEGIN
  IF sink.file >= 0 THEN Runtime.Write(sink.file, sink.text, sink.used); sink.used := 0 END
END Drain;

PROCEDURE Put(VAR sink: Sink; ch: CHAR; times: INTEGER);
BEGIN
  WHILE times > 0 DO
    IF sink.used = sink.room THEN Drain(sink) END;
    IF sink.used < sink.room THEN sink.text^[sink.used] := ch; INC(sink.used) END;
    INC(sink.total); DEC(times)
  END
END Put;

(* Writes a prefix such as a sign, leading zeros and the text, justified in the field. *)
PROCEDURE Field(VAR sink: Sink; VAR c: Conversion; prefix: ARRAY OF CHAR; zeros: INTEGER; text: Chars; length: INTEGER);
VAR padding, at: INTEGER;
BEGIN
  IF zeros < 0 THEN zeros := 0 END;
  padding := c.width - LENGTH(prefix) - zeros - length;
  IF c.zeros AND NOT c.left AND (padding > 0) THEN INC(zeros, padding); padding := 0 END;
  IF NOT c.left THEN Put(sink, " ", padding) END;
  FOR at := 1 TO LENGTH(prefix) DO Put(sink, prefix[at - 1], 1) END;
  Put(sink, "0", zeros);
  FOR at := 0 TO length - 1 DO
    IF (c.letter = "x") OR (c.letter = "p") THEN
      Put(sink, CHR(ORD(text^[at]) + 32 * ORD(text^[at] >= "A")), 1)
    ELSIF (c.letter >= "E") AND (c.letter <= "G") THEN
      Put(sink, CAP(text^[at]), 1)
    ELSE
      Put(sink, text^[at], 1)
    END
  END;
  IF c.left THEN Put(sink, " ", padding) END
END Field;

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
VAR digits: ARRAY [0..23] OF CHAR; prefix: ARRAY [0..1] OF CHAR; base, length: CARDINAL;
  value: INTEGER64; signed: BOOLEAN;
BEGIN
  signed := (c.letter = "d") OR (c.letter = "i");
  IF c.letter = "p" THEN c.size := SIZE(ADDRESS); c.alternate := TRUE END;
  value := NextWhole(arguments, c.size, signed);
  prefix := ""; base := 10; length := 0;
  IF signed THEN
    prefix[0] := Sign(c, value < 0); value := ABS(value)
  ELSIF c.letter = "o" THEN
    base := 8;
    IF c.alternate AND (value # 0) THEN Numerals.Put("0", digits, length) END
  ELSIF c.letter # "u" THEN
    base := 16;
    IF c.alternate AND (value # 0) THEN
      IF c.letter = "X" THEN prefix := "0X" ELSE prefix := "0x" END
    END
  END;
  IF (value # 0) OR (c.precision # 0) THEN Numerals.PutWide(CARDINAL64(value), base, digits, length) END;
  IF c.precision >= 0 THEN c.zeros := FALSE END;
  Field(sink, c, prefix, c.precision - INTEGER(length), ADR(digits), length)
END Whole;

PROCEDURE Real(VAR sink: Sink; VAR c: Conversion; arguments: ADDRESS);
VAR text: RealText.Numeral; x: REAL; skip: CARDINAL;
BEGIN
  x := VAARG(arguments, REAL);
  IF c.precision < 0 THEN c.precision := 6 END;
  CASE CAP(c.letter) OF
    "F": RealText.Fixed(x, c.precision, text)
  | "E": RealText.Scientific(x, c.precision + 1, 1, "e", text)
  ELSE RealText.General(x, c.precision + ORD(c.precision = 0), c.alternate, text)
  END;
  skip := ORD(text[0] = "-");
  IF text[skip] > "9" THEN c.zeros := FALSE END;
  Field(sink, c, Sign(c, skip = 1), 0, ADR(text[skip]), LENGTH(text) - skip)
END Real;

(* The compiler puts this in place of Real if the program passes no real number after "...". *)
PROCEDURE NoReal(VAR sink: Sink; VAR c: Conversion; arguments: ADDRESS);
BEGIN Put(sink, "?", 1) END NoReal;

PROCEDURE Number(VAR format: Chars; arguments: ADDRESS): INTEGER;
VAR value: INTEGER;
BEGIN
  IF format^[0] = "*" THEN INC(format); RETURN VAARG(arguments, INTEGER32) END;
  value := 0;
  WHILE (format^[0] >= "0") AND (format^[0] <= "9") DO
    value := value * 10 + ORD(format^[0]) - ORD("0"); INC(format)
  END;
  RETURN value
END Number;

PROCEDURE Scan(VAR format: Chars; arguments: ADDRESS; VAR c: Conversion);
BEGIN
  Runtime.Fill(ADR(c), SIZE(c), 0C);
  LOOP
    CASE format^[0] OF
      "-": c.left := TRUE
    | "+": c.plus := TRUE
    | " ": c.space := TRUE
    | "#": c.alternate := TRUE
    | "0": c.zeros := TRUE
    ELSE EXIT
    END;
    INC(format)
  END;
  c.width := Number(format, arguments); c.precision := -1; c.size := 4;
  IF c.width < 0 THEN c.left := TRUE; c.width := -c.width END;
  IF format^[0] = "." THEN INC(format); c.precision := Number(format, arguments) END;
  LOOP
    CASE format^[0] OF
      "h": c.size := c.size DIV 2
    | "l": IF format^[1] = "l" THEN c.size := 8; INC(format) ELSE c.size := SIZE(LONGINT) END
    | "j", "L": c.size := 8
    | "z", "t": c.size := SIZE(ADDRESS)
    ELSE EXIT
    END;
    INC(format)
  END;
  c.letter := format^[0];
  IF c.letter # 0C THEN INC(format) END
END Scan;

PROCEDURE Print(file: INTEGER; text, room: ADDRESS; format: Chars; arguments: ADDRESS): INTEGER;
VAR sink: Sink; c: Conversion; string: Chars; ch: CHAR; buffer: ARRAY [0..16 * SIZE(ADDRESS) - 1] OF CHAR;
BEGIN
  sink.file := file; sink.used := 0; sink.total := 0; sink.text := text; sink.room := room;
  IF file >= 0 THEN sink.text := ADR(buffer); sink.room := SIZE(buffer) END;
  WHILE format^[0] # 0C DO
    ch := format^[0]; INC(format);
    IF ch # "%" THEN
      Put(sink, ch, 1)
    ELSE
      Scan(format, arguments, c);
      CASE c.letter OF
        "d", "i", "u", "o", "x", "X", "p": Whole(sink, c, arguments)
      | "e", "f", "g", "E", "F", "G": Real(sink, c, arguments)
      | "c": ch := VAARG(arguments, CHAR); Field(sink, c, "", 0, ADR(ch), 1)
      | "s":
          string := VAARG(arguments, ADDRESS);
          IF string = NIL THEN string := ADR("(null)") END;
          IF c.precision < 0 THEN c.precision := MAX(INTEGER) END;
          Field(sink, c, "", 0, string, Runtime.Length(string, c.precision))
      | "%": Put(sink, "%", 1)
      ELSE Put(sink, "%", 1); Put(sink, c.letter, ORD(c.letter # 0C))
      END
    END
  END;
  Drain(sink);
  IF (file < 0) AND (text # NIL) THEN sink.text^[sink.used] := 0C END;
  RETURN sink.total
END Print;

END Formats.
