IMPLEMENTATION MODULE RealConv;

IMPORT RealStr, RealText;

PROCEDURE FormatReal(text: ARRAY OF CHAR): ConvResults;
VAR x: REAL; result: ConvResults;
BEGIN RealStr.StrToReal(text, x, result); RETURN result END FormatReal;

PROCEDURE ValueReal(text: ARRAY OF CHAR): REAL;
VAR result: ConvResults;
BEGIN RETURN RealText.Parse(text, result) END ValueReal;

PROCEDURE LengthFloatReal(x: REAL; figures: CARDINAL): CARDINAL;
VAR text: RealText.Numeral;
BEGIN
  RealStr.RealToFloat(x, figures, text); RealText.RequireWhole(text);
  RETURN LENGTH(text)
END LengthFloatReal;

PROCEDURE LengthEngReal(x: REAL; figures: CARDINAL): CARDINAL;
VAR text: RealText.Numeral;
BEGIN
  RealStr.RealToEng(x, figures, text); RealText.RequireWhole(text);
  RETURN LENGTH(text)
END LengthEngReal;

PROCEDURE LengthFixedReal(x: REAL; place: INTEGER): CARDINAL;
VAR text: RealText.Numeral;
BEGIN
  RealStr.RealToFixed(x, place, text); RealText.RequireWhole(text);
  RETURN LENGTH(text)
END LengthFixedReal;

END RealConv.
