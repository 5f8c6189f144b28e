IMPLEMENTATION MODULE FpuIO;

FROM ConvTypes IMPORT ConvResults;
IMPORT Numerals, RealText, Streams;

VAR ignored: ConvResults;

PROCEDURE StrToReal(text: ARRAY OF CHAR; VAR x: REAL);
BEGIN x := RealText.Parse(text, ignored) END StrToReal;

PROCEDURE RealToStr(x: REAL; width, places: CARDINAL; VAR text: ARRAY OF CHAR);
BEGIN RealText.Fixed(x, places, text); Numerals.Pad(text, width, " ") END RealToStr;

PROCEDURE ReadReal(VAR x: REAL);
VAR text: RealText.Numeral;
BEGIN Streams.ReadWord(Streams.in, text); StrToReal(text, x) END ReadReal;

PROCEDURE WriteReal(x: REAL; width, places: CARDINAL);
VAR text: RealText.Numeral;
BEGIN
  RealText.Fixed(x, places, text); RealText.RequireWhole(text);
  Streams.WriteRight(Streams.out, text, width)
END WriteReal;

PROCEDURE StrToLongInt(text: ARRAY OF CHAR; VAR value: LONGINT);
BEGIN value := Numerals.ToLongInt(text, ignored) END StrToLongInt;

PROCEDURE LongIntToStr(value: LONGINT; width: CARDINAL; VAR text: ARRAY OF CHAR);
BEGIN Numerals.FromLongInt(value, text); Numerals.Pad(text, width, " ") END LongIntToStr;

PROCEDURE ReadLongInt(VAR value: LONGINT);
VAR text: Numerals.Numeral;
BEGIN Streams.ReadWord(Streams.in, text); StrToLongInt(text, value) END ReadLongInt;

PROCEDURE WriteLongInt(value: LONGINT; width: CARDINAL);
VAR text: Numerals.Numeral;
BEGIN Numerals.FromLongInt(value, text); Streams.WriteRight(Streams.out, text, width) END WriteLongInt;

END FpuIO.
