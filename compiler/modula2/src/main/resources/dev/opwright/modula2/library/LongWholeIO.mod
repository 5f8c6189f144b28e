IMPLEMENTATION MODULE LongWholeIO;

FROM ConvTypes IMPORT ConvResults;
FROM NumberReading IMPORT Take, Record;
IMPORT Numerals, Streams;

PROCEDURE ReadInt(chan: ChanId; VAR value: LONGINT);
VAR text: Numerals.Numeral; result: ConvResults;
BEGIN
  IF Take(chan, FALSE, text) THEN value := Numerals.ToLongInt(text, result); Record(chan, result) END
END ReadInt;

PROCEDURE ReadCard(chan: ChanId; VAR value: LONGCARD);
VAR text: Numerals.Numeral; result: ConvResults;
BEGIN
  IF Take(chan, FALSE, text) THEN value := Numerals.ToLongCard(text, result); Record(chan, result) END
END ReadCard;

PROCEDURE WriteInt(chan: ChanId; value: LONGINT; width: CARDINAL);
VAR text: Numerals.Numeral;
BEGIN Numerals.FromLongInt(value, text); Streams.WriteRight(chan, text, width) END WriteInt;

PROCEDURE WriteCard(chan: ChanId; value: LONGCARD; width: CARDINAL);
VAR text: Numerals.Numeral;
BEGIN Numerals.FromLongCard(value, text); Streams.WriteRight(chan, text, width) END WriteCard;

END LongWholeIO.
