IMPLEMENTATION MODULE NumberIO;

FROM ConvTypes IMPORT ConvResults;
FROM Numerals IMPORT Numeral, FromCard, FromInt, Pad, ToCard, ToInt;
IMPORT Streams;

VAR ignored: ConvResults;

PROCEDURE CardToStr(value, width: CARDINAL; VAR text: ARRAY OF CHAR);
BEGIN FromCard(value, 10, text); Pad(text, width, " ") END CardToStr;

PROCEDURE HexToStr(value, width: CARDINAL; VAR text: ARRAY OF CHAR);
BEGIN FromCard(value, 16, text); Pad(text, width, "0") END HexToStr;

PROCEDURE OctToStr(value, width: CARDINAL; VAR text: ARRAY OF CHAR);
BEGIN FromCard(value, 8, text); Pad(text, width, " ") END OctToStr;

PROCEDURE BinToStr(value, width: CARDINAL; VAR text: ARRAY OF CHAR);
BEGIN FromCard(value, 2, text); Pad(text, width, " ") END BinToStr;

PROCEDURE IntToStr(value: INTEGER; width: CARDINAL; VAR text: ARRAY OF CHAR);
BEGIN FromInt(value, text); Pad(text, width, " ") END IntToStr;

PROCEDURE StrToCard(text: ARRAY OF CHAR; VAR value: CARDINAL);
BEGIN value := ToCard(text, 10, ignored) END StrToCard;

PROCEDURE StrToHex(text: ARRAY OF CHAR; VAR value: CARDINAL);
BEGIN value := ToCard(text, 16, ignored) END StrToHex;

PROCEDURE StrToOct(text: ARRAY OF CHAR; VAR value: CARDINAL);
BEGIN value := ToCard(text, 8, ignored) END StrToOct;

PROCEDURE StrToBin(text: ARRAY OF CHAR; VAR value: CARDINAL);
BEGIN value := ToCard(text, 2, ignored) END StrToBin;

PROCEDURE StrToInt(text: ARRAY OF CHAR; VAR value: INTEGER);
BEGIN value := ToInt(text, 10, ignored) END StrToInt;

PROCEDURE StrToHexInt(text: ARRAY OF CHAR; VAR value: INTEGER);
BEGIN value := ToInt(text, 16, ignored) END StrToHexInt;

PROCEDURE StrToOctInt(text: ARRAY OF CHAR; VAR value: INTEGER);
BEGIN value := ToInt(text, 8, ignored) END StrToOctInt;

PROCEDURE StrToBinInt(text: ARRAY OF CHAR; VAR value: INTEGER);
BEGIN value := ToInt(text, 2, ignored) END StrToBinInt;

PROCEDURE Read(base: CARDINAL): CARDINAL;
VAR text: Numeral;
BEGIN Streams.ReadWord(Streams.in, text); RETURN ToCard(text, base, ignored) END Read;

PROCEDURE ReadCard(VAR value: CARDINAL);
BEGIN value := Read(10) END ReadCard;

PROCEDURE ReadHex(VAR value: CARDINAL);
BEGIN value := Read(16) END ReadHex;

PROCEDURE ReadOct(VAR value: CARDINAL);
BEGIN value := Read(8) END ReadOct;

PROCEDURE ReadBin(VAR value: CARDINAL);
BEGIN value := Read(2) END ReadBin;

PROCEDURE ReadInt(VAR value: INTEGER);
VAR text: Numeral;
BEGIN Streams.ReadWord(Streams.in, text); StrToInt(text, value) END ReadInt;

PROCEDURE Write(value, base, width: CARDINAL);
VAR text: Numeral;
BEGIN
  FromCard(value, base, text);
  IF base = 16 THEN Pad(text, width, "0") END;
  Streams.WriteRight(Streams.out, text, width)
END Write;

PROCEDURE WriteCard(value, width: CARDINAL);
BEGIN Write(value, 10, width) END WriteCard;

PROCEDURE WriteHex(value, width: CARDINAL);
BEGIN Write(value, 16, width) END WriteHex;

PROCEDURE WriteOct(value, width: CARDINAL);
BEGIN Write(value, 8, width) END WriteOct;

PROCEDURE WriteBin(value, width: CARDINAL);
BEGIN Write(value, 2, width) END WriteBin;

PROCEDURE WriteInt(value: INTEGER; width: CARDINAL);
VAR text: Numeral;
BEGIN FromInt(value, text); Streams.WriteRight(Streams.out, text, width) END WriteInt;

END NumberIO.
