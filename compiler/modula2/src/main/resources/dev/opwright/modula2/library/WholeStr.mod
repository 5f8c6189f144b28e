IMPLEMENTATION MODULE WholeStr;

PROCEDURE CardToStr(value: CARDINAL; VAR text: ARRAY OF CHAR);
BEGIN Numerals.FromCard(value, 10, text) END CardToStr;

PROCEDURE StrToInt(text: ARRAY OF CHAR; VAR value: INTEGER; VAR result: ConvResults);
BEGIN value := Numerals.ToInt(text, 10, result) END StrToInt;

PROCEDURE StrToCard(text: ARRAY OF CHAR; VAR value: CARDINAL; VAR result: ConvResults);
BEGIN value := Numerals.ToCard(text, 10, result) END StrToCard;

END WholeStr.
