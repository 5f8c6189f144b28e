IMPLEMENTATION MODULE RealIO;

FROM ConvTypes IMPORT ConvResults;
FROM NumberReading IMPORT Take, Record;
FROM RealText IMPORT Numeral;
IMPORT RealStr, RealText, Streams;

PROCEDURE ReadReal(chan: ChanId; VAR x: REAL);
VAR text: Numeral; result: ConvResults;
BEGIN
  IF Take(chan, TRUE, text) THEN x := RealText.Parse(text, result); Record(chan, result) END
END ReadReal;

PROCEDURE WriteFloat(chan: ChanId; x: REAL; figures, width: CARDINAL);
VAR text: Numeral;
BEGIN
  RealStr.RealToFloat(x, figures, text); RealText.RequireWhole(text);
  Streams.WriteRight(chan, text, width)
END WriteFloat;

PROCEDURE WriteEng(chan: ChanId; x: REAL; figures, width: CARDINAL);
VAR text: Numeral;
BEGIN
  RealStr.RealToEng(x, figures, text); RealText.RequireWhole(text);
  Streams.WriteRight(chan, text, width)
END WriteEng;

PROCEDURE WriteFixed(chan: ChanId; x: REAL; place: INTEGER; width: CARDINAL);
VAR text: Numeral;
BEGIN
  RealStr.RealToFixed(x, place, text); RealText.RequireWhole(text);
  Streams.WriteRight(chan, text, width)
END WriteFixed;

PROCEDURE WriteReal(chan: ChanId; x: REAL; width: CARDINAL);
VAR text: Numeral;
BEGIN
  IF width = 0 THEN RealText.General(x, 15, FALSE, text) ELSE RealText.Filling(x, width, text) END;
  RealText.RequireWhole(text);
  Streams.WriteRight(chan, text, width)
END WriteReal;

END RealIO.
