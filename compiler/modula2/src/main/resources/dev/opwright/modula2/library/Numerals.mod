IMPLEMENTATION MODULE Numerals;

PROCEDURE Put(ch: CHAR; VAR text: ARRAY OF CHAR; VAR at: CARDINAL);
BEGIN
  IF at <= HIGH(text) THEN
    text[at] := ch;
    IF at < HIGH(text) THEN text[at + 1] := 0C END
  END;
  INC(at)
END Put;

PROCEDURE Digit(value: CARDINAL): CHAR;
BEGIN
  IF value < 10 THEN RETURN CHR(ORD("0") + value) END;
  RETURN CHR(ORD("A") - 10 + value)
END Digit;

PROCEDURE PutCard(value, base: CARDINAL; VAR text: ARRAY OF CHAR; VAR at: CARDINAL);
BEGIN
  IF value >= base THEN PutCard(value DIV base, base, text, at) END;
  Put(Digit(value MOD base), text, at)
END PutCard;

PROCEDURE PutWide(value: CARDINAL64; base: CARDINAL; VAR text: ARRAY OF CHAR; VAR at: CARDINAL);
BEGIN
  IF value <= MAX(CARDINAL) THEN
    PutCard(value, base, text, at)
  ELSE
    PutWide(value DIV base, base, text, at); Put(Digit(value MOD base), text, at)
  END
END PutWide;

PROCEDURE FromCard(value, base: CARDINAL; VAR text: ARRAY OF CHAR);
VAR at: CARDINAL;
BEGIN at := 0; PutCard(value, base, text, at) END FromCard;

PROCEDURE FromInt(value: INTEGER; VAR text: ARRAY OF CHAR);
VAR at: CARDINAL;
BEGIN
  at := 0;
  IF value < 0 THEN Put("-", text, at) END;
  PutCard(CARDINAL(ABS(value)), 10, text, at)
END FromInt;

PROCEDURE FromLongCard(value: LONGCARD; VAR text: ARRAY OF CHAR);
VAR at: CARDINAL;
BEGIN at := 0; PutWide(value, 10, text, at) END FromLongCard;

PROCEDURE FromLongInt(value: LONGINT; VAR text: ARRAY OF CHAR);
VAR at: CARDINAL;
BEGIN
  at := 0;
  IF value < 0 THEN Put("-", text, at) END;
  PutWide(LONGCARD(ABS(value)), 10, text, at)
END FromLongInt;

PROCEDURE Pad(VAR text: ARRAY OF CHAR; width: CARDINAL; filler: CHAR);
VAR length, at: CARDINAL;
BEGIN
  length := LENGTH(text);
  IF width > HIGH(text) THEN width := HIGH(text) + 1 END;
  IF width <= length THEN RETURN END;
  IF width <= HIGH(text) THEN text[width] := 0C END;
  FOR at := 1 TO width DO
    IF at <= length THEN text[width - at] := text[length - at] ELSE text[width - at] := filler END
  END
END Pad;

PROCEDURE ValueOf(ch: CHAR): CARDINAL;
BEGIN
  CASE CAP(ch) OF
    "0".."9": RETURN ORD(ch) - ORD("0")
  | "A".."Z": RETURN ORD(CAP(ch)) - ORD("A") + 10
  ELSE RETURN 99
  END
END ValueOf;

(* Reads a sign and a magnitude of at most limit, or one more if negative. *)
PROCEDURE Parse(text: ARRAY OF CHAR; base: CARDINAL; signed: BOOLEAN; limit: LONGCARD; VAR result: ConvResults): LONGCARD;
VAR at, length, digit: CARDINAL; value: LONGCARD; negative: BOOLEAN;
BEGIN
  at := 0; length := LENGTH(text); value := 0;
  WHILE (at < length) AND (text[at] <= " ") DO INC(at) END;
  IF at = length THEN result := strEmpty; RETURN 0 END;
  negative := signed AND (text[at] = "-");
  IF negative THEN INC(limit) END;
  IF negative OR (text[at] = "+") THEN INC(at) END;
  result := strWrongFormat;
  IF at < length THEN result := strAllRight END;
  WHILE (at < length) AND (result # strWrongFormat) DO
    digit := ValueOf(text[at]); INC(at);
    IF digit >= base THEN
      result := strWrongFormat
    ELSIF value > (limit - digit) DIV base THEN
      result := strOutOfRange; value := limit
    ELSE
      value := value * base + digit
    END
  END;
  IF negative THEN RETURN 0 - value END;
  RETURN value
END Parse;

PROCEDURE ToCard(text: ARRAY OF CHAR; base: CARDINAL; VAR result: ConvResults): CARDINAL;
BEGIN RETURN Parse(text, base, FALSE, MAX(CARDINAL), result) END ToCard;

PROCEDURE ToInt(text: ARRAY OF CHAR; base: CARDINAL; VAR result: ConvResults): INTEGER;
BEGIN RETURN Parse(text, base, TRUE, MAX(INTEGER), result) END ToInt;

PROCEDURE ToLongCard(text: ARRAY OF CHAR; VAR result: ConvResults): LONGCARD;
BEGIN RETURN Parse(text, 10, FALSE, MAX(LONGCARD), result) END ToLongCard;

PROCEDURE ToLongInt(text: ARRAY OF CHAR; VAR result: ConvResults): LONGINT;
BEGIN RETURN Parse(text, 10, TRUE, MAX(LONGINT), result) END ToLongInt;

END Numerals.
