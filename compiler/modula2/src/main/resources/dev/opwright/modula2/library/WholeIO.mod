IMPLEMENTATION MODULE WholeIO;

FROM ConvTypes IMPORT ConvResults;
FROM NumberReading IMPORT Take, Record;
IMPORT Numerals, Streams;

PROCEDURE ReadInt(chan: ChanId; VAR value: INTEGER);
VAR text: Numerals.Numeral; result: ConvResults;
BEGIN
  IF Take(chan, FALSE, text) THEN value := Numerals.ToInt(text, 10, result); Record(chan, result) END
END ReadInt;

PROCEDURE ReadCard(chan: ChanId; VAR value: CARDINAL);
VAR text: Numerals.Numeral; result: ConvResults;
BEGIN
  IF Take(chan, FALSE, text) THEN value := Numerals.ToCard(text, 10, result); Record(chan, result) END
END ReadCard;

PROCEDURE WriteInt(chan: ChanId; value: INTEGER; width: CARDINAL);
VAR text: Numerals.Numeral;
BEGIN Numerals.FromInt(value, text); Streams.WriteRight(chan, text, width) END WriteInt;

PROCEDURE WriteCard(chan: ChanId; value, width: CARDINAL);
VAR text: Numerals.Numeral;
BEGIN Numerals.FromCard(value, 10, text); Streams.WriteRight(chan, text, width) END WriteCard;

END WholeIO.
