IMPLEMENTATION MODULE RealInOut;

FROM ConvTypes IMPORT ConvResults;
IMPORT InOut, RealText;

VAR places: CARDINAL;

PROCEDURE SetNoOfDecimalPlaces(count: CARDINAL);
BEGIN places := count END SetNoOfDecimalPlaces;

PROCEDURE ReadReal(VAR x: REAL);
VAR text: RealText.Numeral; result: ConvResults;
BEGIN
  InOut.ReadString(text); x := RealText.Parse(text, result); Done := result = strAllRight
END ReadReal;

PROCEDURE WriteFixPt(x: REAL; width, decimals: CARDINAL);
VAR text: RealText.Numeral;
BEGIN
  RealText.Fixed(x, decimals, text); RealText.RequireWhole(text);
  InOut.WriteRight(text, width); Done := TRUE
END WriteFixPt;

PROCEDURE WriteReal(x: REAL; width: CARDINAL);
BEGIN WriteFixPt(x, width, places) END WriteReal;

BEGIN
  places := DefaultDecimalPlaces

END RealInOut.
