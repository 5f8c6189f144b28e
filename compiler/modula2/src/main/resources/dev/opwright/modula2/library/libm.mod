IMPLEMENTATION MODULE libm;

FROM SYSTEM IMPORT CAST, CARDINAL64, INTEGER32, INTEGER64;

CONST
  hidden = 10000000000000H;
  whole = 4503599627370496.0;  (* from here on, every real number is whole *)
  pi = 3.141592653589793;
  (* Split so that a small multiple of each leading part is exact. *)
  ln2High = 0.6931471803691238; ln2Low = 1.9082149292705877E-10;
  halfPiHigh = 1.5707963267341256; halfPiMiddle = 6.077100506303966E-11; halfPiLow = 2.0222662487959506E-21;

PROCEDURE NotANumber(): REAL;
BEGIN RETURN CAST(REAL, VAL(CARDINAL64, 7FF8000000000000H)) END NotANumber;

PROCEDURE Infinity(): REAL;
BEGIN RETURN PowerOfTwo(1024) END Infinity;

PROCEDURE PowerOfTwo(exponent: INTEGER): REAL;
BEGIN RETURN CAST(REAL, VAL(CARDINAL64, exponent + 1023) * hidden) END PowerOfTwo;

(* For a positive, finite number: its fraction from 1 up to 2, and its exponent. *)
PROCEDURE Split(x: REAL; VAR exponent: INTEGER): REAL;
BEGIN
  exponent := -1023;
  IF x < 2.3E-308 THEN x := x * whole; DEC(exponent, 52) END;
  INC(exponent, CAST(CARDINAL64, x) DIV hidden);
  RETURN CAST(REAL, CAST(CARDINAL64, x) MOD hidden + 1023 * hidden)
END Split;

PROCEDURE fabs(x: REAL): REAL;
BEGIN RETURN ABS(x) END fabs;

PROCEDURE trunc(x: REAL): REAL;
BEGIN
  IF ABS(x) < whole THEN RETURN FLOAT(VAL(INTEGER64, x)) ELSE RETURN x END
END trunc;

PROCEDURE floor(x: REAL): REAL;
BEGIN
  IF trunc(x) > x THEN RETURN trunc(x) - 1.0 ELSE RETURN trunc(x) END
END floor;

PROCEDURE ceil(x: REAL): REAL;
BEGIN RETURN -floor(-x) END ceil;

PROCEDURE round(x: REAL): REAL;
BEGIN RETURN trunc(x) + trunc(2.0 * (x - trunc(x))) END round;

PROCEDURE fmod(x, y: REAL): REAL;
VAR rest, part: REAL;
BEGIN
  IF (y = 0.0) OR (y # y) OR NOT (ABS(x) <= MAX(REAL)) THEN RETURN NotANumber() END;
  rest := ABS(x); part := ABS(y);
  WHILE part <= rest / 2.0 DO part := part * 2.0 END;
  WHILE rest >= ABS(y) DO
    IF rest >= part THEN rest := rest - part END;
    part := part / 2.0
  END;
  IF x < 0.0 THEN RETURN -rest ELSE RETURN rest END
END fmod;

PROCEDURE sqrt(x: REAL): REAL;
VAR exponent: INTEGER; rest, root, bit: CARDINAL64;
BEGIN
  IF x < 0.0 THEN RETURN NotANumber() END;
  IF (x = 0.0) OR NOT (x <= MAX(REAL)) THEN RETURN x END;
  rest := 2 * (CAST(CARDINAL64, Split(x, exponent)) MOD hidden + hidden);
  IF ODD(exponent) THEN rest := 2 * rest END;
  root := 0; bit := 2 * hidden;
  WHILE bit # 0 DO
    IF rest >= 2 * root + bit THEN DEC(rest, 2 * root + bit); INC(root, bit) END;
    rest := 2 * rest; bit := bit DIV 2
  END;
  RETURN CAST(REAL, (root + 1) DIV 2 + VAL(CARDINAL64, exponent DIV 2 + 1022) * hidden)
END sqrt;

PROCEDURE exp(x: REAL): REAL;
VAR twos, term: INTEGER; sum: REAL;
BEGIN
  IF x # x THEN RETURN x ELSIF x > 710.0 THEN RETURN Infinity() ELSIF x < -746.0 THEN RETURN 0.0 END;
  twos := TRUNC(round(x / (ln2High + ln2Low)));
  x := x - FLOAT(twos) * ln2High - FLOAT(twos) * ln2Low; sum := 1.0;
  FOR term := 14 TO 1 BY -1 DO sum := 1.0 + sum * x / FLOAT(term) END;
  RETURN sum * PowerOfTwo(twos DIV 2) * PowerOfTwo(twos - twos DIV 2)
END exp;

(* 1/3 + y/5 + y*y/7 + ..., the tail of the series of atanh and atan. *)
PROCEDURE OddTail(y: REAL; terms: INTEGER): REAL;
VAR sum: REAL; term: INTEGER;
BEGIN
  sum := 0.0;
  FOR term := terms TO 1 BY -1 DO sum := sum * y + 1.0 / FLOAT(2 * term + 1) END;
  RETURN sum
END OddTail;

PROCEDURE log(x: REAL): REAL;
VAR twos: INTEGER; s: REAL;
BEGIN
  IF x < 0.0 THEN RETURN NotANumber() ELSIF x = 0.0 THEN RETURN -Infinity() END;
  IF NOT (x <= MAX(REAL)) THEN RETURN x END;
  x := Split(x, twos);
  IF x > 1.4142135623730951 THEN x := x / 2.0; INC(twos) END;
  x := x - 1.0; s := x / (2.0 + x);
  RETURN FLOAT(twos) * ln2High + (x - (s * (x - 2.0 * s * s * OddTail(s * s, 11)) - FLOAT(twos) * ln2Low))
END log;

PROCEDURE log10(x: REAL): REAL;
VAR result: REAL;
BEGIN
  result := log(x) / 2.302585092994046;
  IF pow(10.0, round(result)) = x THEN RETURN round(result) ELSE RETURN result END
END log10;

PROCEDURE pow(x, y: REAL): REAL;
VAR result: REAL; count: INTEGER32;
BEGIN
  IF (x = 1.0) OR (y = 0.0) THEN RETURN 1.0 END;
  IF NOT (ABS(y) < 1.0E9) THEN RETURN exp(y * log(ABS(x))) END;
  (* Squaring keeps whole powers exact. *)
  result := 1.0; count := VAL(INTEGER32, ABS(y));
  IF ABS(y) - FLOAT(count) = 0.5 THEN
    result := sqrt(x)
  ELSIF ABS(y) # FLOAT(count) THEN
    result := exp((ABS(y) - FLOAT(count)) * log(x))
  END;
  WHILE count # 0 DO
    IF ODD(count) THEN result := result * x END;
    x := x * x; count := count DIV 2
  END;
  IF y < 0.0 THEN RETURN 1.0 / result ELSE RETURN result END
END pow;

(* The sine of x plus so many quarter turns. *)
PROCEDURE Sine(x: REAL; quarter: INTEGER): REAL;
VAR turns, sum: REAL; term: INTEGER;
BEGIN
  IF NOT (ABS(x) < 1.0E9) THEN x := fmod(x, 2.0 * pi) END;
  IF x # x THEN RETURN x END;
  turns := round(x * (2.0 / pi));
  x := x - turns * halfPiHigh - turns * halfPiMiddle - turns * halfPiLow;
  INC(quarter, VAL(INTEGER32, turns) MOD 4); sum := 1.0;
  FOR term := 18 - quarter MOD 2 TO 3 BY -2 DO sum := 1.0 - sum * x * x / FLOAT(term * (term + 1)) END;
  IF ODD(quarter) THEN sum := 1.0 - sum * x * x / 2.0 ELSE sum := x - x * (sum * x * x / 6.0) END;
  IF quarter MOD 4 >= 2 THEN RETURN -sum ELSE RETURN sum END
END Sine;

PROCEDURE sin(x: REAL): REAL;
BEGIN RETURN Sine(x, 0) END sin;

PROCEDURE cos(x: REAL): REAL;
BEGIN RETURN Sine(x, 1) END cos;

PROCEDURE tan(x: REAL): REAL;
BEGIN RETURN sin(x) / cos(x) END tan;

PROCEDURE atan(x: REAL): REAL;
BEGIN
  IF x < 0.0 THEN RETURN -atan(-x) END;
  IF x > 2.4 THEN RETURN pi / 2.0 - atan(1.0 / x) END;
  IF x > 0.42 THEN RETURN pi / 4.0 + atan((x - 1.0) / (x + 1.0)) END;
  RETURN x - x * x * x * OddTail(-x * x, 22)
END atan;

PROCEDURE atan2(y, x: REAL): REAL;
BEGIN
  IF (x = 0.0) AND (y = 0.0) THEN RETURN 0.0 END;
  IF x >= 0.0 THEN RETURN atan(y / ABS(x)) END;
  IF y < 0.0 THEN RETURN atan(y / x) - pi ELSE RETURN atan(y / x) + pi END
END atan2;

PROCEDURE asin(x: REAL): REAL;
BEGIN RETURN atan(x / sqrt((1.0 - x) * (1.0 + x))) END asin;

PROCEDURE acos(x: REAL): REAL;
BEGIN RETURN 2.0 * atan(sqrt((1.0 - x) / (1.0 + x))) END acos;

END libm.
