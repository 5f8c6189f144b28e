IMPLEMENTATION MODULE StringOps;

PROCEDURE End(VAR text: ARRAY OF CHAR; length: CARDINAL);
BEGIN
  IF length <= HIGH(text) THEN text[length] := 0C END
END End;

PROCEDURE Length(text: ARRAY OF CHAR): CARDINAL;
BEGIN RETURN LENGTH(text) END Length;

PROCEDURE Extract(source: ARRAY OF CHAR; start, count: CARDINAL; VAR target: ARRAY OF CHAR);
VAR at, length: CARDINAL;
BEGIN
  at := 0; length := LENGTH(source);
  WHILE (at < count) AND (start < length) AND (at <= HIGH(target)) DO
    target[at] := source[start]; INC(at); INC(start)
  END;
  End(target, at)
END Extract;

PROCEDURE Assign(source: ARRAY OF CHAR; VAR target: ARRAY OF CHAR);
BEGIN Extract(source, 0, MAX(CARDINAL), target) END Assign;

PROCEDURE Delete(VAR text: ARRAY OF CHAR; start, count: CARDINAL);
VAR length: CARDINAL;
BEGIN
  length := LENGTH(text);
  IF start >= length THEN RETURN END;
  WHILE count < length - start DO text[start] := text[start + count]; INC(start) END;
  End(text, start)
END Delete;

PROCEDURE Insert(source: ARRAY OF CHAR; start: CARDINAL; VAR target: ARRAY OF CHAR);
VAR length, added, at: CARDINAL;
BEGIN
  length := LENGTH(target); added := LENGTH(source);
  IF start > length THEN start := length END;
  End(target, length + added);
  FOR at := length + added TO start + 1 BY -1 DO
    IF at - 1 <= HIGH(target) THEN
      IF at > start + added THEN
        target[at - 1] := target[at - 1 - added]
      ELSE
        target[at - 1] := source[at - 1 - start]
      END
    END
  END
END Insert;

PROCEDURE Replace(source: ARRAY OF CHAR; start: CARDINAL; VAR target: ARRAY OF CHAR);
VAR at, length: CARDINAL;
BEGIN
  length := LENGTH(target);
  FOR at := 1 TO LENGTH(source) DO
    IF start < length THEN target[start] := source[at - 1]; INC(start) END
  END
END Replace;

PROCEDURE Append(source: ARRAY OF CHAR; VAR target: ARRAY OF CHAR);
BEGIN Insert(source, LENGTH(target), target) END Append;

PROCEDURE Concat(first, second: ARRAY OF CHAR; VAR target: ARRAY OF CHAR);
BEGIN Assign(first, target); Append(second, target) END Concat;

PROCEDURE At(text: ARRAY OF CHAR; at: CARDINAL): CHAR;
BEGIN
  IF at <= HIGH(text) THEN RETURN text[at] ELSE RETURN 0C END
END At;

PROCEDURE FindDiff(a, b: ARRAY OF CHAR; VAR found: BOOLEAN; VAR position: CARDINAL);
VAR at: CARDINAL;
BEGIN
  at := 0;
  WHILE (At(a, at) = At(b, at)) AND (At(a, at) # 0C) DO INC(at) END;
  found := At(a, at) # At(b, at);
  IF found THEN position := at END
END FindDiff;

PROCEDURE Compare(a, b: ARRAY OF CHAR): CompareResults;
VAR differ: BOOLEAN; at: CARDINAL;
BEGIN
  FindDiff(a, b, differ, at);
  IF NOT differ THEN RETURN equal ELSIF At(a, at) < At(b, at) THEN RETURN less ELSE RETURN greater END
END Compare;

PROCEDURE Equal(a, b: ARRAY OF CHAR): BOOLEAN;
BEGIN RETURN Compare(a, b) = equal END Equal;

PROCEDURE Matches(pattern, text: ARRAY OF CHAR; start: CARDINAL): BOOLEAN;
VAR at: CARDINAL;
BEGIN
  at := 0;
  WHILE (At(pattern, at) # 0C) AND (pattern[at] = At(text, start + at)) DO INC(at) END;
  RETURN At(pattern, at) = 0C
END Matches;

PROCEDURE FindNext(pattern, text: ARRAY OF CHAR; start: CARDINAL; VAR found: BOOLEAN; VAR position: CARDINAL);
VAR length: CARDINAL;
BEGIN
  length := LENGTH(text);
  WHILE (start < length) AND NOT Matches(pattern, text, start) DO INC(start) END;
  found := start < length;
  IF found THEN position := start END
END FindNext;

PROCEDURE FindPrev(pattern, text: ARRAY OF CHAR; start: CARDINAL; VAR found: BOOLEAN; VAR position: CARDINAL);
BEGIN
  IF start > LENGTH(text) THEN start := LENGTH(text) END;
  WHILE (start > 0) AND NOT Matches(pattern, text, start) DO DEC(start) END;
  found := Matches(pattern, text, start);
  IF found THEN position := start END
END FindPrev;

PROCEDURE Capitalize(VAR text: ARRAY OF CHAR);
VAR at: CARDINAL;
BEGIN
  FOR at := 1 TO LENGTH(text) DO text[at - 1] := CAP(text[at - 1]) END
END Capitalize;

END StringOps.
