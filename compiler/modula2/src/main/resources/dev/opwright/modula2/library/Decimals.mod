IMPLEMENTATION MODULE Decimals;

FROM SYSTEM IMPORT CAST, CARDINAL32, CARDINAL64;

CONST
  hidden = 10000000000000H;
  sign = 8000000000000000H;
  infinity = 7FF0000000000000H;
  step = 24;

PROCEDURE Trim(VAR d: Decimal);
BEGIN
  WITH d DO
    WHILE (count > capacity) OR (count > 0) AND (digits[count - 1] = 0) DO
      DEC(count); inexact := inexact OR (digits[count] # 0)
    END
  END
END Trim;

PROCEDURE PowerOfTwo(exponent: INTEGER): CARDINAL32;
VAR power: CARDINAL32;
BEGIN
  power := 1;
  WHILE exponent > 0 DO INC(power, power); DEC(exponent) END;
  RETURN power
END PowerOfTwo;

PROCEDURE MultiplyAdd(VAR d: Decimal; factor, carry: CARDINAL32);
VAR at: INTEGER;
BEGIN
  WITH d DO
    FOR at := count - 1 TO 0 BY -1 DO
      INC(carry, digits[at] * factor); digits[at] := carry MOD 10; carry := carry DIV 10
    END;
    WHILE carry # 0 DO
      FOR at := count TO 1 BY -1 DO digits[at] := digits[at - 1] END;
      digits[0] := carry MOD 10; carry := carry DIV 10; INC(count); INC(point)
    END
  END
END MultiplyAdd;

PROCEDURE Divide(VAR d: Decimal; divisor: CARDINAL32);
VAR from, to: INTEGER; rest: CARDINAL32;
BEGIN
  WITH d DO
    from := 0; to := 0; rest := 0;
    WHILE ((from < count) OR (rest # 0)) AND (to < capacity) DO
      rest := rest * 10;
      IF from < count THEN INC(rest, digits[from]) END;
      INC(from);
      IF (to = 0) AND (rest < divisor) THEN
        DEC(point)
      ELSE
        digits[to] := rest DIV divisor; rest := rest MOD divisor; INC(to)
      END
    END;
    count := to; inexact := inexact OR (rest # 0)
  END
END Divide;

(* Multiplies by a power of two. *)
PROCEDURE Scale(VAR d: Decimal; exponent: INTEGER);
VAR part: INTEGER;
BEGIN
  WHILE exponent # 0 DO
    part := ABS(exponent);
    IF part > step THEN part := step END;
    IF exponent > 0 THEN
      MultiplyAdd(d, PowerOfTwo(part), 0); DEC(exponent, part)
    ELSE
      Divide(d, PowerOfTwo(part)); INC(exponent, part)
    END;
    Trim(d)
  END
END Scale;

PROCEDURE Clear(VAR d: Decimal);
BEGIN
  d.count := 0; d.point := 0; d.negative := FALSE; d.inexact := FALSE; d.class := finite
END Clear;

PROCEDURE FromReal(x: REAL; VAR d: Decimal);
VAR bits, fraction: CARDINAL64; exponent: INTEGER;
BEGIN
  Clear(d);
  bits := CAST(CARDINAL64, x); d.negative := bits >= sign; bits := bits MOD sign;
  IF bits > infinity THEN d.class := notANumber; d.negative := FALSE; RETURN END;
  IF bits = infinity THEN d.class := infinite; RETURN END;
  IF bits = 0 THEN d.point := 1; RETURN END;
  exponent := bits DIV hidden; fraction := bits MOD hidden;
  IF exponent = 0 THEN exponent := 1 ELSE INC(fraction, hidden) END;
  WHILE NOT ODD(fraction) DO fraction := fraction DIV 2; INC(exponent) END;
  MultiplyAdd(d, 1, fraction DIV 1000000000000H);
  MultiplyAdd(d, 1000000H, fraction DIV 1000000H MOD 1000000H);
  MultiplyAdd(d, 1000000H, fraction MOD 1000000H);
  Trim(d); Scale(d, exponent - 1075)
END FromReal;

PROCEDURE Round(VAR d: Decimal; keep: INTEGER);
VAR up: BOOLEAN;
BEGIN
  WITH d DO
    IF keep >= count THEN RETURN END;
    IF keep < 0 THEN count := 0; RETURN END;
    up := (digits[keep] > 5)
      OR (digits[keep] = 5) AND ((keep + 1 < count) OR inexact OR (keep > 0) AND ODD(digits[keep - 1]));
    count := keep;
    IF up THEN MultiplyAdd(d, 1, 1) END;
    Trim(d)
  END
END Round;

PROCEDURE Digit(VAR d: Decimal; at: INTEGER): CHAR;
BEGIN
  IF (at < 0) OR (at >= d.count) THEN RETURN "0" END;
  RETURN CHR(ORD("0") + ORD(d.digits[at]))
END Digit;

PROCEDURE ToReal(VAR d: Decimal): REAL;
VAR bits: CARDINAL64; exponent, at: INTEGER;
BEGIN
  Trim(d); bits := 0; exponent := 0;
  IF (d.count > 0) AND (d.point > 310) THEN
    bits := infinity
  ELSIF (d.count > 0) AND (d.point > -330) THEN
    WHILE d.point > 8 DO Scale(d, -step); INC(exponent, step) END;
    WHILE d.point > 0 DO Scale(d, -1); INC(exponent) END;
    WHILE d.point < -8 DO Scale(d, step); DEC(exponent, step) END;
    WHILE (d.point < 0) OR (d.digits[0] < 5) DO Scale(d, 1); DEC(exponent) END;
    IF exponent < -1021 THEN Scale(d, exponent + 1021); exponent := -1021 END;
    Scale(d, 53); Round(d, d.point);
    FOR at := 0 TO d.point - 1 DO bits := bits * 10 + (ORD(Digit(d, at)) - ORD("0")) END;
    INC(bits, VAL(CARDINAL64, exponent + 1021) * hidden)
  END;
  IF bits >= infinity THEN bits := infinity; d.class := infinite END;
  IF d.negative THEN INC(bits, sign) END;
  RETURN CAST(REAL, bits)
END ToReal;

END Decimals.
