IMPLEMENTATION MODULE StrLib;

PROCEDURE StrLess(a, b: ARRAY OF CHAR): BOOLEAN;
BEGIN RETURN StringOps.Compare(a, b) = StringOps.less END StrLess;

PROCEDURE IsSubString(text, part: ARRAY OF CHAR): BOOLEAN;
VAR found: BOOLEAN; position: CARDINAL;
BEGIN StringOps.FindNext(part, text, 0, found, position); RETURN found END IsSubString;

PROCEDURE StrRemoveWhitePrefix(source: ARRAY OF CHAR; VAR target: ARRAY OF CHAR);
VAR start: CARDINAL;
BEGIN
  start := 0;
  WHILE (start <= HIGH(source)) AND ((source[start] = " ") OR (source[start] = 11C)) DO INC(start) END;
  StringOps.Extract(source, start, MAX(CARDINAL), target)
END StrRemoveWhitePrefix;

END StrLib.
