IMPLEMENTATION MODULE RealText;

FROM Decimals IMPORT Decimal;
FROM Numerals IMPORT Put, PutCard;
FROM SYSTEM IMPORT ADR;
IMPORT Decimals, Runtime;

(* Writes the sign, and the whole of a number that has no digits. *)
PROCEDURE Begin(x: REAL; VAR d: Decimal; VAR text: ARRAY OF CHAR; VAR at: CARDINAL): BOOLEAN;
BEGIN
  Decimals.FromReal(x, d); at := 0;
  IF d.negative THEN Put("-", text, at) END;
  IF d.class = Decimals.infinite THEN
    Put("i", text, at); Put("n", text, at); Put("f", text, at)
  ELSIF d.class = Decimals.notANumber THEN
    Put("n", text, at); Put("a", text, at); Put("n", text, at)
  END;
  RETURN d.class = Decimals.finite
END Begin;

PROCEDURE PutDigits(VAR d: Decimal; before, places: INTEGER; VAR text: ARRAY OF CHAR; VAR at: CARDINAL);
VAR index: INTEGER;
BEGIN
  IF (before <= 0) OR (d.count = 0) THEN
    Put("0", text, at)
  ELSE
    FOR index := 0 TO before - 1 DO Put(Decimals.Digit(d, index), text, at) END
  END;
  IF places > 0 THEN Put(".", text, at) END;
  FOR index := 0 TO places - 1 DO Put(Decimals.Digit(d, before + index), text, at) END
END PutDigits;

PROCEDURE PutExponent(mark: CHAR; exponent: INTEGER; VAR text: ARRAY OF CHAR; VAR at: CARDINAL);
BEGIN
  Put(mark, text, at);
  IF exponent < 0 THEN Put("-", text, at) ELSE Put("+", text, at) END;
  IF (mark = "e") AND (ABS(exponent) < 10) THEN Put("0", text, at) END;
  PutCard(ABS(exponent), 10, text, at)
END PutExponent;

PROCEDURE Fixed(x: REAL; places: INTEGER; VAR text: ARRAY OF CHAR);
VAR d: Decimal; at: CARDINAL;
BEGIN
  IF Begin(x, d, text, at) THEN
    Decimals.Round(d, d.point + places); PutDigits(d, d.point, places, text, at)
  END
END Fixed;

PROCEDURE Scientific(x: REAL; figures, step: INTEGER; mark: CHAR; VAR text: ARRAY OF CHAR);
VAR d: Decimal; at: CARDINAL; before: INTEGER;
BEGIN
  IF Begin(x, d, text, at) THEN
    Decimals.Round(d, figures);
    before := (d.point - 1) MOD step + 1;
    PutDigits(d, before, figures - before, text, at);
    IF (mark = "e") OR (d.point # before) THEN PutExponent(mark, d.point - before, text, at) END
  END
END Scientific;

PROCEDURE General(x: REAL; figures: INTEGER; keepZeros: BOOLEAN; VAR text: ARRAY OF CHAR);
VAR d: Decimal; at: CARDINAL; shown: INTEGER;
BEGIN
  IF Begin(x, d, text, at) THEN
    Decimals.Round(d, figures);
    IF keepZeros THEN shown := figures ELSE shown := d.count END;
    IF (d.point < -3) OR (d.point > figures) THEN
      PutDigits(d, 1, shown - 1, text, at); PutExponent("e", d.point - 1, text, at)
    ELSE
      PutDigits(d, d.point, shown - d.point, text, at)
    END
  END
END General;

PROCEDURE Filling(x: REAL; width: INTEGER; VAR text: ARRAY OF CHAR);
VAR d: Decimal; room, figures: INTEGER;
BEGIN
  Decimals.FromReal(x, d); room := width - ORD(d.negative);
  IF (d.point <= room) AND (d.point > 2 - room) THEN
    IF d.point > 1 THEN DEC(room, d.point) ELSE DEC(room) END;
    IF room > 0 THEN DEC(room) END;
    Fixed(x, room, text)
  ELSE
    figures := room - 4 - ORD(ABS(d.point - 1) >= 10) - ORD(ABS(d.point - 1) >= 100);
    IF figures < 1 THEN figures := 1 END;
    Scientific(x, figures, 1, "E", text)
  END
END Filling;

PROCEDURE RequireWhole(VAR text: Numeral);
BEGIN
  IF LENGTH(text) > HIGH(text) THEN Runtime.Raise(ADR("a real number of over 399 characters")) END
END RequireWhole;

PROCEDURE Parse(text: ARRAY OF CHAR; VAR result: ConvResults): REAL;
VAR d: Decimal; at, length: CARDINAL; exponent: INTEGER; seen, fraction, below: BOOLEAN; x: REAL;

  PROCEDURE Accept(ch: CHAR): BOOLEAN;
  BEGIN
    IF (at >= length) OR (CAP(text[at]) # ch) THEN RETURN FALSE END;
    INC(at);
    RETURN TRUE
  END Accept;

  PROCEDURE AtDigit(): BOOLEAN;
  BEGIN RETURN (at < length) AND (text[at] >= "0") AND (text[at] <= "9") END AtDigit;

BEGIN
  at := 0; length := LENGTH(text); seen := FALSE; fraction := FALSE; Decimals.Clear(d);
  WHILE (at < length) AND (text[at] <= " ") DO INC(at) END;
  IF at = length THEN result := strEmpty; RETURN 0.0 END;
  d.negative := NOT Accept("+") AND Accept("-");
  LOOP
    IF AtDigit() THEN
      seen := TRUE;
      IF (d.count = 0) AND (text[at] = "0") THEN
        DEC(d.point)
      ELSIF d.count < Decimals.capacity THEN
        d.digits[d.count] := ORD(text[at]) - ORD("0"); INC(d.count)
      ELSIF text[at] # "0" THEN
        d.inexact := TRUE
      END;
      IF NOT fraction THEN INC(d.point) END;
      INC(at)
    ELSIF NOT fraction AND Accept(".") THEN
      fraction := TRUE
    ELSE
      EXIT
    END
  END;
  IF seen AND Accept("E") THEN
    below := NOT Accept("+") AND Accept("-"); seen := AtDigit(); exponent := 0;
    WHILE AtDigit() DO
      IF exponent < 1000 THEN exponent := exponent * 10 + ORD(text[at]) - ORD("0") END;
      INC(at)
    END;
    IF below THEN DEC(d.point, exponent) ELSE INC(d.point, exponent) END
  END;
  x := Decimals.ToReal(d);
  IF NOT seen OR (at < length) THEN
    result := strWrongFormat
  ELSIF d.class = Decimals.infinite THEN
    result := strOutOfRange
  ELSE
    result := strAllRight
  END;
  RETURN x
END Parse;

END RealText.
