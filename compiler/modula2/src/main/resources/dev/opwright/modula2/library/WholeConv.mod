IMPLEMENTATION MODULE WholeConv;

IMPORT Numerals, WholeStr;

PROCEDURE FormatInt(text: ARRAY OF CHAR): ConvResults;
VAR value: INTEGER; result: ConvResults;
BEGIN WholeStr.StrToInt(text, value, result); RETURN result END FormatInt;

PROCEDURE FormatCard(text: ARRAY OF CHAR): ConvResults;
VAR value: CARDINAL; result: ConvResults;
BEGIN WholeStr.StrToCard(text, value, result); RETURN result END FormatCard;

PROCEDURE ValueInt(text: ARRAY OF CHAR): INTEGER;
VAR result: ConvResults;
BEGIN RETURN Numerals.ToInt(text, 10, result) END ValueInt;

PROCEDURE ValueCard(text: ARRAY OF CHAR): CARDINAL;
VAR result: ConvResults;
BEGIN RETURN Numerals.ToCard(text, 10, result) END ValueCard;

PROCEDURE LengthInt(value: INTEGER): CARDINAL;
VAR text: Numerals.Numeral;
BEGIN WholeStr.IntToStr(value, text); RETURN LENGTH(text) END LengthInt;

PROCEDURE LengthCard(value: CARDINAL): CARDINAL;
VAR text: Numerals.Numeral;
BEGIN WholeStr.CardToStr(value, text); RETURN LENGTH(text) END LengthCard;

END WholeConv.
