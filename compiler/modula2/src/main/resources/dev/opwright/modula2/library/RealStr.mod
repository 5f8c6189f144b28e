IMPLEMENTATION MODULE RealStr;

IMPORT Numerals, RealText;

PROCEDURE StrToReal(text: ARRAY OF CHAR; VAR x: REAL; VAR result: ConvResults);
BEGIN x := RealText.Parse(text, result) END StrToReal;

PROCEDURE RealToFloat(x: REAL; figures: CARDINAL; VAR text: ARRAY OF CHAR);
BEGIN RealText.Scientific(x, figures + 15 * ORD(figures = 0), 1, "E", text) END RealToFloat;

PROCEDURE RealToEng(x: REAL; figures: CARDINAL; VAR text: ARRAY OF CHAR);
BEGIN RealText.Scientific(x, figures + 15 * ORD(figures = 0), 3, "E", text) END RealToEng;

PROCEDURE RealToFixed(x: REAL; place: INTEGER; VAR text: ARRAY OF CHAR);
VAR length: CARDINAL;
BEGIN
  RealText.Fixed(x, place + ORD(place < 0), text); length := LENGTH(text);
  IF place = 0 THEN Numerals.Put(".", text, length) END
END RealToFixed;

PROCEDURE RealToStr(x: REAL; VAR text: ARRAY OF CHAR);
BEGIN RealText.Filling(x, HIGH(text), text) END RealToStr;

END RealStr.
