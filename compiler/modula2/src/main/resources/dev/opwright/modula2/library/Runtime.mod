IMPLEMENTATION MODULE Runtime;

FROM SYSTEM IMPORT ADR;
IMPORT Primitives;

VAR
  finalizer: PROC;
  catching, raised: BOOLEAN;
  file: Chars;
  line: CARDINAL32;

PROCEDURE Start(count: INTEGER32; vector: ADDRESS; finally: PROC; handlesExceptions: BOOLEAN);
BEGIN
  argumentCount := count; arguments := vector; finalizer := finally; catching := handlesExceptions
END Start;

PROCEDURE Exit(status: INTEGER);
BEGIN Primitives.exit(status) END Exit;

PROCEDURE Terminate(status: INTEGER);
BEGIN
  IF (finalizer # NIL) AND NOT terminating THEN terminating := TRUE; finalizer END;
  Exit(status)
END Terminate;

PROCEDURE Halt(status: INTEGER);
BEGIN
  halted := TRUE;
  IF haltStatus # 0 THEN status := haltStatus END;
  Terminate(status)
END Halt;

PROCEDURE Write(to: INTEGER; from, size: ADDRESS): [BOOLEAN];
VAR done: ADDRESS;
BEGIN
  WHILE size # 0 DO
    done := Primitives.write(to, from, size);
    IF (done = 0) OR (done = Primitives.failure) THEN RETURN FALSE END;
    INC(from, done); DEC(size, done)
  END;
  RETURN TRUE
END Write;

PROCEDURE Length(text: Chars; limit: ADDRESS): CARDINAL;
VAR length: ADDRESS;
BEGIN
  length := 0;
  WHILE (length < limit) AND (text^[length] # 0C) DO INC(length) END;
  RETURN length
END Length;

PROCEDURE CopyString(from: Chars; VAR to: ARRAY OF CHAR);
BEGIN MoveText(ADR(to), from, Length(from, SIZE(to)), SIZE(to)) END CopyString;

PROCEDURE Say(text: ADDRESS);
BEGIN Write(2, text, Length(text, MAX(ADDRESS))) END Say;

(* Subtracts, so that a processor without division needs no routine for it. *)
PROCEDURE SayNumber(number: CARDINAL32);
VAR tens: CARDINAL32; digit: CHAR;
BEGIN
  tens := 0;
  WHILE number >= 10 DO DEC(number, 10); INC(tens) END;
  IF tens # 0 THEN SayNumber(tens) END;
  digit := CHR(ORD("0") + number);
  Write(2, ADR(digit), 1)
END SayNumber;

PROCEDURE Description(): ADDRESS;
BEGIN
  IF message # NIL THEN RETURN message END;
  CASE fault OF
    badIndex: RETURN ADR("index out of range")
  | badRange: RETURN ADR("value out of range")
  | badCase: RETURN ADR("no CASE label matches")
  | nilAccess: RETURN ADR("NIL is dereferenced")
  | noReturn: RETURN ADR("function ends without RETURN")
  | zeroDivisor: RETURN ADR("division by zero")
  ELSE RETURN ADR("exception")
  END
END Description;

PROCEDURE StopIfRaised;
BEGIN
  IF raised THEN
    raised := FALSE;
    IF file # NIL THEN Say(file); Say(ADR(":")); SayNumber(line); Say(ADR(": ")) END;
    Say(ADR("run-time error: ")); Say(Description()); Say(ADR("" + 12C));
    Terminate(1)
  END
END StopIfRaised;

PROCEDURE Fail(kind: Fault; where: ADDRESS; at: CARDINAL32);
BEGIN
  message := NIL; fault := kind; file := where; line := at; raised := TRUE;
  IF NOT catching THEN StopIfRaised END
END Fail;

PROCEDURE Raise(text: ADDRESS);
BEGIN
  message := text; fault := thrown; file := NIL; raised := TRUE;
  IF NOT catching THEN StopIfRaised END
END Raise;

PROCEDURE Proceeds(): BOOLEAN;
BEGIN RETURN NOT raised END Proceeds;

PROCEDURE Catch;
BEGIN raised := FALSE; handling := TRUE END Catch;

PROCEDURE Recover;
BEGIN handling := FALSE END Recover;

PROCEDURE Reraise;
BEGIN raised := TRUE END Reraise;

PROCEDURE Move(to, from, size: ADDRESS);
VAR target, source: POINTER TO ADDRESS; rest, restSource: Chars; end: ADDRESS;
BEGIN
  end := to + size;
  IF (to MOD SIZE(ADDRESS) = 0) AND (from MOD SIZE(ADDRESS) = 0) THEN
    WHILE end - to >= SIZE(ADDRESS) DO
      target := to; source := from; target^ := source^;
      INC(to, SIZE(ADDRESS)); INC(from, SIZE(ADDRESS))
    END
  END;
  WHILE to # end DO
    rest := to; restSource := from; rest^[0] := restSource^[0];
    INC(to); INC(from)
  END
END Move;

PROCEDURE Fill(to: Chars; size: ADDRESS; value: CHAR);
BEGIN
  WHILE size # 0 DO DEC(size); to^[size] := value END
END Fill;

PROCEDURE MoveText(to, from, length, size: ADDRESS);
BEGIN
  Move(to, from, length); Fill(to + length, size - length, 0C)
END MoveText;

PROCEDURE Repeat(first, size, count: ADDRESS);
BEGIN
  WHILE count > 1 DO Move(first + size, first, size); INC(first, size); DEC(count) END
END Repeat;

PROCEDURE SameBytes(a, b: Chars; size: ADDRESS): BOOLEAN;
BEGIN
  WHILE size # 0 DO
    DEC(size);
    IF a^[size] # b^[size] THEN RETURN FALSE END
  END;
  RETURN TRUE
END SameBytes;

PROCEDURE IsSubset(a, b: Bits; size: ADDRESS): BOOLEAN;
BEGIN
  WHILE size # 0 DO
    DEC(size);
    IF NOT (a^[size] <= b^[size]) THEN RETURN FALSE END
  END;
  RETURN TRUE
END IsSubset;

PROCEDURE CombineSets(result, a: Bits; operator: CHAR; b: Bits; size: ADDRESS);
BEGIN
  WHILE size # 0 DO
    DEC(size);
    CASE operator OF
      "+": result^[size] := a^[size] + b^[size]
    | "-": result^[size] := a^[size] - b^[size]
    | "*": result^[size] := a^[size] * b^[size]
    ELSE result^[size] := a^[size] / b^[size]
    END
  END
END CombineSets;

PROCEDURE IncludeRange(set: Bits; first, last: INTEGER32);
BEGIN
  WHILE first <= last DO INCL(set^[first DIV 8], first MOD 8); INC(first) END
END IncludeRange;

PROCEDURE IncludeShifted(result, set: Bits; width, by: INTEGER32);
VAR bit: INTEGER32;
BEGIN
  FOR bit := 0 TO width - 1 DO
    IF (bit MOD 8 IN set^[bit DIV 8]) AND (bit + by >= 0) AND (bit + by < width) THEN
      IncludeRange(result, bit + by, bit + by)
    END
  END
END IncludeShifted;

END Runtime.
