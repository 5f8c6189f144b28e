IMPLEMENTATION MODULE libm;

FROM SYSTEM IMPORT CAST, CARDINAL32, CARDINAL64, INTEGER32, INTEGER64;

TYPE Digits = ARRAY [0..47] OF CARDINAL32;

CONST
  sign = 8000000000000000H;
  radix = 1000000H;
  (* The fraction of 2/pi, in that radix. *)
  twoOverPi = Digits{
    0A2F983H, 06E4E44H, 01529FCH, 02757D1H, 0F534DDH, 0C0DB62H, 095993CH, 0439041H,
    0FE5163H, 0ABDEBBH, 0C561B7H, 0246E3AH, 0424DD2H, 0E00649H, 02EEA09H, 0D1921CH,
    0FE1DEBH, 01CB129H, 0A73EE8H, 08235F5H, 02EBB44H, 084E99CH, 07026B4H, 05F7E41H,
    03991D6H, 0398353H, 039F49CH, 0845F8BH, 0BDF928H, 03B1FF8H, 097FFDEH, 005980FH,
    0EF2F11H, 08B5A0AH, 06D1F6DH, 0367ECFH, 027CB09H, 0B74F46H, 03F669EH, 05FEA2DH,
    07527BAH, 0C7EBE5H, 0F17B3DH, 00739F7H, 08A5292H, 0EA6BFBH, 05FB11FH, 08D5D08H};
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

PROCEDURE Negative(x: REAL): BOOLEAN;
BEGIN RETURN CAST(CARDINAL64, x) >= sign END Negative;

PROCEDURE WithSignOf(size, x: REAL): REAL;
BEGIN
  IF Negative(x) THEN RETURN -ABS(size) ELSE RETURN ABS(size) END
END WithSignOf;

PROCEDURE trunc(x: REAL): REAL;
BEGIN
  IF ABS(x) < whole THEN RETURN WithSignOf(FLOAT(VAL(INTEGER64, x)), x) ELSE RETURN x END
END trunc;

PROCEDURE floor(x: REAL): REAL;
BEGIN
  IF trunc(x) > x THEN RETURN trunc(x) - 1.0 ELSE RETURN trunc(x) END
END floor;

PROCEDURE ceil(x: REAL): REAL;
BEGIN RETURN -floor(-x) END ceil;

PROCEDURE round(x: REAL): REAL;
BEGIN
  IF ABS(x - trunc(x)) >= 0.5 THEN RETURN trunc(x) + WithSignOf(1.0, x) ELSE RETURN trunc(x) END
END round;

PROCEDURE fmod(x, y: REAL): REAL;
VAR rest, part: REAL;
BEGIN
  IF (y = 0.0) OR (y # y) OR NOT (ABS(x) <= MAX(REAL)) THEN RETURN NotANumber() END;
  rest := ABS(x); part := ABS(y);
  WHILE part <= rest - part DO part := part * 2.0 END;
  WHILE rest >= ABS(y) DO
    IF rest >= part THEN rest := rest - part END;
    part := part / 2.0
  END;
  RETURN WithSignOf(rest, x)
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

(* The exponential of x + low, where low is tiny beside x. *)
PROCEDURE Exponential(x, low: REAL): REAL;
VAR twos, term: INTEGER; sum: REAL;
BEGIN
  IF x # x THEN RETURN x ELSIF x > 710.0 THEN RETURN Infinity() ELSIF x < -746.0 THEN RETURN 0.0 END;
  twos := TRUNC(round(x / (ln2High + ln2Low)));
  x := x - FLOAT(twos) * ln2High; sum := low - FLOAT(twos) * ln2Low; low := 0.0;
  x := Plus(x, sum, low); low := low + low * x; sum := 1.0;
  FOR term := 14 TO 3 BY -1 DO sum := 1.0 + sum * x / FLOAT(term) END;
  sum := sum * x * x / 2.0; x := Plus(1.0, x, low); sum := x + (sum + low);
  RETURN sum * PowerOfTwo(twos DIV 2) * PowerOfTwo(twos - twos DIV 2)
END Exponential;

PROCEDURE exp(x: REAL): REAL;
BEGIN RETURN Exponential(x, 0.0) END exp;

(* 1/(2 first + 1) + y/(2 first + 3) + ..., a tail of the series of atanh and atan. *)
PROCEDURE OddTail(y: REAL; first, last: INTEGER): REAL;
VAR sum: REAL; term: INTEGER;
BEGIN
  sum := 0.0;
  FOR term := last TO first BY -1 DO sum := sum * y + 1.0 / FLOAT(2 * term + 1) END;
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
  RETURN FLOAT(twos) * ln2High + (x - (s * (x - 2.0 * s * s * OddTail(s * s, 1, 11)) - FLOAT(twos) * ln2Low))
END log;

PROCEDURE log10(x: REAL): REAL;
VAR result: REAL;
BEGIN
  result := log(x) / 2.302585092994046;
  IF pow(10.0, round(result)) = x THEN RETURN round(result) ELSE RETURN result END
END log10;

(* A product, and in error what its rounding lost: Dekker's method. *)
PROCEDURE Times(a, b: REAL; VAR error: REAL): REAL;
VAR aHigh, bHigh: REAL;
BEGIN
  aHigh := a * 134217729.0; aHigh := aHigh - (aHigh - a);
  bHigh := b * 134217729.0; bHigh := bHigh - (bHigh - b);
  error := aHigh * bHigh - a * b + aHigh * (b - bHigh) + (a - aHigh) * bHigh + (a - aHigh) * (b - bHigh);
  RETURN a * b
END Times;

(* A sum, with what its rounding lost added to error. *)
PROCEDURE Plus(a, b: REAL; VAR error: REAL): REAL;
VAR part: REAL;
BEGIN
  part := a + b - a; error := error + ((a - (a + b - part)) + (b - part));
  RETURN a + b
END Plus;

(* The logarithm of a positive, finite number to some 66 bits: the result plus low. *)
PROCEDURE FineLog(x: REAL; VAR low: REAL): REAL;
VAR twos: INTEGER; s, sLow, sum, sumLow, square, squareLow, cube, cubeLow, third, error: REAL;
BEGIN
  x := Split(x, twos);
  IF x > 1.4142135623730951 THEN x := x / 2.0; INC(twos) END;
  (* Twice s + s^3/3 + s^5/5 + ..., where s is (x - 1) / (x + 1). *)
  sumLow := 0.0; sum := Plus(x, 1.0, sumLow); s := (x - 1.0) / sum;
  sLow := x - 1.0 - Times(s, sum, error); sLow := (sLow - error - s * sumLow) / sum;
  square := Times(s, s, squareLow); cube := Times(square, s, cubeLow); third := cube / 3.0;
  low := cube - Times(third, 3.0, error);
  low := 2.0 * (sLow / (1.0 - square) + (low - error + cubeLow + squareLow * s) / 3.0) + FLOAT(twos) * ln2Low;
  sum := Plus(FLOAT(twos) * ln2High, 2.0 * s, low);
  sum := Plus(sum, 2.0 * third, low);
  RETURN Plus(sum, 2.0 * cube * square * OddTail(square, 2, 13), low)
END FineLog;

(* A small whole power by squaring, if no step rounds; otherwise 0. *)
PROCEDURE ExactPower(x: REAL; count: INTEGER): REAL;
VAR result, error: REAL;
BEGIN
  result := 1.0; error := 0.0;
  WHILE (count # 0) AND (error = 0.0) DO
    IF ODD(count) THEN
      result := Times(result, x, error); DEC(count)
    ELSE
      x := Times(x, x, error); count := count DIV 2
    END
  END;
  IF (error = 0.0) AND (result > 1.0E-280) THEN RETURN result ELSE RETURN 0.0 END
END ExactPower;

PROCEDURE pow(x, y: REAL): REAL;
VAR high, low, error: REAL;
BEGIN
  IF (x = 1.0) OR (y = 0.0) THEN RETURN 1.0 ELSIF (x # x) OR (y # y) THEN RETURN NotANumber() END;
  IF Negative(x) THEN
    IF (trunc(y) # y) AND (x # 0.0) AND (x >= -MAX(REAL)) THEN RETURN NotANumber() END;
    IF (trunc(y) = y) AND (trunc(y / 2.0) # y / 2.0) THEN RETURN -pow(-x, y) ELSE RETURN pow(-x, y) END
  END;
  IF y = 2.0 THEN RETURN x * x ELSIF y = 0.5 THEN RETURN sqrt(x) END;
  IF (x = 0.0) OR (x > MAX(REAL)) OR (ABS(y) > 1.0E20) THEN RETURN exp(y * log(x)) END;
  IF (trunc(y) = y) AND (ABS(y) < 1024.0) THEN
    high := ExactPower(x, TRUNC(ABS(y)));
    IF (high # 0.0) AND (y > 0.0) THEN RETURN high ELSIF high # 0.0 THEN RETURN 1.0 / high END
  END;
  high := FineLog(x, low); high := Times(high, y, error);
  low := error + low * y; error := 0.0; high := Plus(high, low, error);
  RETURN Exponential(high, error)
END pow;

(* What is left of a positive, finite number once whole quarter turns are taken off and counted.
   This is Payne and Hanek's way: of 2/pi, only those digits matter that meet the binary point. *)
PROCEDURE Reduced(x: REAL; VAR quarter: INTEGER): REAL;
VAR exponent, first, i, j: INTEGER; bits, carry: CARDINAL64; rest, low: REAL; above: BOOLEAN;
  factor: ARRAY [0..3] OF CARDINAL32; product: ARRAY [0..8] OF CARDINAL32;
BEGIN
  bits := CAST(CARDINAL64, Split(x, exponent)) MOD hidden + hidden;
  (* x is the digits of factor, lowest first, times radix to the power of first. *)
  first := (exponent - 52) DIV 24; carry := 0;
  FOR i := 0 TO 3 DO
    INC(carry, bits MOD radix * VAL(CARDINAL64, PowerOfTwo((exponent - 52) MOD 24)));
    factor[i] := carry MOD radix; carry := carry DIV radix; bits := bits DIV radix
  END;
  FOR i := 8 TO 0 BY -1 DO
    FOR j := 0 TO 3 DO
      IF (first + i + j >= 1) AND (first + i + j <= 48) THEN
        INC(carry, VAL(CARDINAL64, factor[j]) * twoOverPi[first + i + j - 1])
      END
    END;
    product[i] := carry MOD radix; carry := carry DIV radix
  END;
  above := product[1] >= radix DIV 2; rest := 0.0; low := 0.0;
  INC(quarter, VAL(INTEGER, product[0] MOD 4) + ORD(above));
  FOR i := 1 TO 8 DO
    IF above THEN product[i] := radix - 1 - product[i] END;
    rest := Plus(rest, FLOAT(product[i]) * PowerOfTwo(-24 * i), low)
  END;
  low := low * (pi / 2.0) + rest * 6.123233995736766E-17;
  x := Times(rest, pi / 2.0, rest); x := x + (rest + low);
  IF above THEN RETURN -x ELSE RETURN x END
END Reduced;

(* The sine of x plus so many quarter turns. *)
PROCEDURE Sine(x: REAL; quarter: INTEGER): REAL;
VAR turns, rest, sum: REAL; term: INTEGER;
BEGIN
  IF NOT (x <= MAX(REAL)) THEN RETURN NotANumber() END;
  turns := round(x * (2.0 / pi));
  rest := x - turns * halfPiHigh - (turns * halfPiMiddle + turns * halfPiLow);
  IF (turns = 0.0) OR (turns < 1.0E5) AND (ABS(rest) > 1.0E-4) THEN
    x := rest; INC(quarter, VAL(INTEGER32, turns) MOD 4)
  ELSE
    x := Reduced(x, quarter)
  END;
  sum := 1.0;
  FOR term := 18 - quarter MOD 2 TO 3 BY -2 DO sum := 1.0 - sum * x * x / FLOAT(term * (term + 1)) END;
  IF ODD(quarter) THEN sum := 1.0 - sum * x * x / 2.0 ELSE sum := x - x * (sum * x * x / 6.0) END;
  IF quarter MOD 4 >= 2 THEN RETURN -sum ELSE RETURN sum END
END Sine;

PROCEDURE sin(x: REAL): REAL;
BEGIN RETURN Sine(ABS(x), 2 * ORD(Negative(x))) END sin;

PROCEDURE cos(x: REAL): REAL;
BEGIN RETURN Sine(ABS(x), 1) END cos;

PROCEDURE tan(x: REAL): REAL;
BEGIN RETURN sin(x) / cos(x) END tan;

PROCEDURE atan(x: REAL): REAL;
BEGIN
  IF Negative(x) THEN RETURN -atan(-x) END;
  IF x > 2.4 THEN RETURN pi / 2.0 - atan(1.0 / x) END;
  IF x > 0.42 THEN RETURN pi / 4.0 + atan((x - 1.0) / (x + 1.0)) END;
  RETURN x - x * x * x * OddTail(-x * x, 1, 22)
END atan;

PROCEDURE atan2(y, x: REAL): REAL;
VAR angle: REAL;
BEGIN
  IF (y = 0.0) AND (x = x) THEN
    angle := 0.0
  ELSIF ABS(y) = ABS(x) THEN
    angle := pi / 4.0
  ELSE
    angle := atan(ABS(y / x))
  END;
  IF Negative(x) THEN angle := pi - angle END;
  RETURN WithSignOf(angle, y)
END atan2;

PROCEDURE asin(x: REAL): REAL;
BEGIN RETURN atan(x / sqrt((1.0 - x) * (1.0 + x))) END asin;

PROCEDURE acos(x: REAL): REAL;
BEGIN RETURN 2.0 * atan(sqrt((1.0 - x) / (1.0 + x))) END acos;

END libm.
