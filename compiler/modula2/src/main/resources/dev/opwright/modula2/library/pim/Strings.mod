IMPLEMENTATION MODULE Strings;

PROCEDURE Insert(source: ARRAY OF CHAR; VAR target: ARRAY OF CHAR; start: CARDINAL);
BEGIN StringOps.Insert(source, start, target) END Insert;

PROCEDURE Pos(pattern, text: ARRAY OF CHAR): CARDINAL;
VAR found: BOOLEAN; position: CARDINAL;
BEGIN
  position := HIGH(text) + 1; FindNext(pattern, text, 0, found, position);
  RETURN position
END Pos;

PROCEDURE CompareStr(a, b: ARRAY OF CHAR): INTEGER;
BEGIN RETURN ORD(Compare(a, b)) - 1 END CompareStr;

END Strings.
