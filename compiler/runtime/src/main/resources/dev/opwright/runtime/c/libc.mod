IMPLEMENTATION MODULE libc;

FROM SYSTEM IMPORT ADR, CARDINAL32, VARARGS;
FROM Runtime IMPORT Chars;
IMPORT Formats, Heap, Numerals, Primitives, Runtime;

CONST standardOutput = 1; noFile = -1;
VAR seed: CARDINAL32;

PROCEDURE exit(status: INTEGER32);
BEGIN Runtime.Exit(status) END exit;

PROCEDURE abort;
BEGIN Primitives._exit(134) END abort;

PROCEDURE creat(path: ADDRESS; mode: CARDINAL): INTEGER32;
BEGIN
  RETURN Primitives.open(path, Primitives.writeOnly + Primitives.create + Primitives.truncate, mode)
END creat;

PROCEDURE getenv(name: ADDRESS): ADDRESS;
BEGIN RETURN NIL END getenv;

PROCEDURE printf(format: ARRAY OF CHAR; ...): [INTEGER32];
BEGIN RETURN Formats.Print(standardOutput, NIL, 0, ADR(format), VARARGS()) END printf;

PROCEDURE vprintf(format, arguments: ADDRESS): [INTEGER32];
BEGIN RETURN Formats.Print(standardOutput, NIL, 0, format, arguments) END vprintf;

PROCEDURE fprintf(stream: ADDRESS; format: ARRAY OF CHAR; ...): [INTEGER32];
BEGIN RETURN Formats.Print(stream - 1, NIL, 0, ADR(format), VARARGS()) END fprintf;

PROCEDURE vfprintf(stream, format, arguments: ADDRESS): [INTEGER32];
BEGIN RETURN Formats.Print(stream - 1, NIL, 0, format, arguments) END vfprintf;

PROCEDURE sprintf(text: ADDRESS; format: ARRAY OF CHAR; ...): [INTEGER32];
BEGIN RETURN Formats.Print(noFile, text, MAX(ADDRESS), ADR(format), VARARGS()) END sprintf;

PROCEDURE vsnprintf(text, size, format, arguments: ADDRESS): [INTEGER32];
BEGIN
  IF size = 0 THEN RETURN Formats.Print(noFile, NIL, 0, format, arguments) END;
  RETURN Formats.Print(noFile, text, size - 1, format, arguments)
END vsnprintf;

PROCEDURE snprintf(text, size: ADDRESS; format: ARRAY OF CHAR; ...): [INTEGER32];
BEGIN RETURN vsnprintf(text, size, ADR(format), VARARGS()) END snprintf;

PROCEDURE fputc(code: INTEGER32; stream: ADDRESS): [INTEGER32];
VAR ch: CHAR;
BEGIN
  ch := CHR(code MOD 256);
  IF Runtime.Write(stream - 1, ADR(ch), 1) THEN RETURN ORD(ch) ELSE RETURN -1 END
END fputc;

PROCEDURE putc(code: INTEGER32; stream: ADDRESS): [INTEGER32];
BEGIN RETURN fputc(code, stream) END putc;

PROCEDURE putchar(code: INTEGER32): [INTEGER32];
BEGIN RETURN fputc(code, standardOutput + 1) END putchar;

PROCEDURE fputs(text, stream: ADDRESS): [INTEGER32];
BEGIN RETURN ORD(Runtime.Write(stream - 1, text, strlen(text))) - 1 END fputs;

PROCEDURE puts(text: ADDRESS): [INTEGER32];
BEGIN fputs(text, standardOutput + 1); RETURN putchar(10) END puts;

PROCEDURE fwrite(from, size, count, stream: ADDRESS): [ADDRESS];
BEGIN
  IF (size # 0) AND Runtime.Write(stream - 1, from, size * count) THEN RETURN count ELSE RETURN 0 END
END fwrite;

PROCEDURE fflush(stream: ADDRESS): [INTEGER32];
BEGIN RETURN 0 END fflush;

PROCEDURE getchar(): INTEGER32;
VAR ch: CHAR;
BEGIN
  IF Primitives.read(0, ADR(ch), 1) = 1 THEN RETURN ORD(ch) ELSE RETURN -1 END
END getchar;

PROCEDURE malloc(size: ADDRESS): ADDRESS;
BEGIN RETURN Heap.Allocate(size) END malloc;

PROCEDURE calloc(count, size: ADDRESS): ADDRESS;
VAR memory: ADDRESS;
BEGIN
  IF (size # 0) AND (count > MAX(ADDRESS) DIV size) THEN RETURN NIL END;
  memory := Heap.Allocate(count * size);
  IF memory # NIL THEN Runtime.Fill(memory, count * size, 0C) END;
  RETURN memory
END calloc;

PROCEDURE realloc(memory, size: ADDRESS): ADDRESS;
BEGIN RETURN Heap.Resize(memory, size) END realloc;

PROCEDURE free(memory: ADDRESS);
BEGIN Heap.Free(memory) END free;

PROCEDURE memcpy(to, from, size: ADDRESS): [ADDRESS];
BEGIN Runtime.Move(to, from, size); RETURN to END memcpy;

PROCEDURE memmove(to, from, size: ADDRESS): [ADDRESS];
BEGIN
  IF to - from >= size THEN
    Runtime.Move(to, from, size)
  ELSE
    WHILE size # 0 DO DEC(size); Runtime.Fill(to + size, 1, At(from + size)) END
  END;
  RETURN to
END memmove;

PROCEDURE memset(to: ADDRESS; code: INTEGER32; size: ADDRESS): [ADDRESS];
BEGIN Runtime.Fill(to, size, CHR(code MOD 256)); RETURN to END memset;

PROCEDURE At(place: Chars): CHAR;
BEGIN RETURN place^[0] END At;

PROCEDURE Compare(a, b, size: ADDRESS; strings: BOOLEAN): INTEGER32;
BEGIN
  WHILE size # 0 DO
    IF (At(a) # At(b)) OR strings AND (At(a) = 0C) THEN RETURN ORD(At(a)) - ORD(At(b)) END;
    INC(a); INC(b); DEC(size)
  END;
  RETURN 0
END Compare;

PROCEDURE memcmp(a, b, size: ADDRESS): INTEGER32;
BEGIN RETURN Compare(a, b, size, FALSE) END memcmp;

PROCEDURE memchr(from: ADDRESS; code: INTEGER32; size: ADDRESS): ADDRESS;
BEGIN
  WHILE size # 0 DO
    IF At(from) = CHR(code MOD 256) THEN RETURN from END;
    INC(from); DEC(size)
  END;
  RETURN NIL
END memchr;

PROCEDURE strlen(text: ADDRESS): ADDRESS;
BEGIN RETURN Runtime.Length(text, MAX(ADDRESS)) END strlen;

PROCEDURE strcmp(a, b: ADDRESS): INTEGER32;
BEGIN RETURN Compare(a, b, MAX(ADDRESS), TRUE) END strcmp;

PROCEDURE strncmp(a, b, size: ADDRESS): INTEGER32;
BEGIN RETURN Compare(a, b, size, TRUE) END strncmp;

PROCEDURE strcpy(to, from: ADDRESS): [ADDRESS];
BEGIN RETURN memcpy(to, from, strlen(from) + 1) END strcpy;

PROCEDURE strncpy(to, from, size: ADDRESS): [ADDRESS];
BEGIN Runtime.MoveText(to, from, Runtime.Length(from, size), size); RETURN to END strncpy;

PROCEDURE strcat(to, from: ADDRESS): [ADDRESS];
BEGIN strcpy(to + strlen(to), from); RETURN to END strcat;

PROCEDURE strncat(to, from, size: ADDRESS): [ADDRESS];
BEGIN
  size := Runtime.Length(from, size); Runtime.MoveText(to + strlen(to), from, size, size + 1);
  RETURN to
END strncat;

PROCEDURE strchr(text: ADDRESS; code: INTEGER32): ADDRESS;
BEGIN RETURN memchr(text, code, strlen(text) + 1) END strchr;

PROCEDURE strrchr(text: ADDRESS; code: INTEGER32): ADDRESS;
VAR at: ADDRESS;
BEGIN
  FOR at := text + strlen(text) TO text BY -1 DO
    IF At(at) = CHR(code MOD 256) THEN RETURN at END
  END;
  RETURN NIL
END strrchr;

PROCEDURE strstr(text, part: ADDRESS): ADDRESS;
BEGIN
  WHILE strncmp(text, part, strlen(part)) # 0 DO
    IF At(text) = 0C THEN RETURN NIL END;
    INC(text)
  END;
  RETURN text
END strstr;

PROCEDURE strdup(text: ADDRESS): ADDRESS;
VAR copy: ADDRESS;
BEGIN
  copy := malloc(strlen(text) + 1);
  IF copy # NIL THEN strcpy(copy, text) END;
  RETURN copy
END strdup;

PROCEDURE atol(text: ADDRESS): LONGINT;
VAR value: LONGINT; negative: BOOLEAN;
BEGIN
  WHILE isspace(ORD(At(text))) # 0 DO INC(text) END;
  value := 0; negative := At(text) = "-";
  IF negative OR (At(text) = "+") THEN INC(text) END;
  WHILE Numerals.ValueOf(At(text)) < 10 DO
    value := value * 10 + ORD(At(text)) - ORD("0"); INC(text)
  END;
  IF negative THEN RETURN -value ELSE RETURN value END
END atol;

PROCEDURE atoi(text: ADDRESS): INTEGER32;
BEGIN RETURN atol(text) END atoi;

PROCEDURE abs(value: INTEGER32): INTEGER32;
BEGIN RETURN ABS(value) END abs;

PROCEDURE labs(value: LONGINT): LONGINT;
BEGIN RETURN ABS(value) END labs;

PROCEDURE isspace(code: INTEGER32): INTEGER32;
BEGIN RETURN ORD((code = 32) OR (code >= 9) AND (code <= 13)) END isspace;

PROCEDURE isdigit(code: INTEGER32): INTEGER32;
BEGIN RETURN ORD((code >= ORD("0")) AND (code <= ORD("9"))) END isdigit;

PROCEDURE isupper(code: INTEGER32): INTEGER32;
BEGIN RETURN ORD((code >= ORD("A")) AND (code <= ORD("Z"))) END isupper;

PROCEDURE islower(code: INTEGER32): INTEGER32;
BEGIN RETURN isupper(code - 32) END islower;

PROCEDURE isalpha(code: INTEGER32): INTEGER32;
BEGIN RETURN isupper(code) + islower(code) END isalpha;

PROCEDURE isalnum(code: INTEGER32): INTEGER32;
BEGIN RETURN isalpha(code) + isdigit(code) END isalnum;

PROCEDURE toupper(code: INTEGER32): INTEGER32;
BEGIN RETURN code - 32 * islower(code) END toupper;

PROCEDURE tolower(code: INTEGER32): INTEGER32;
BEGIN RETURN code + 32 * isupper(code) END tolower;

PROCEDURE srand(start: INTEGER32);
BEGIN seed := CARDINAL32(start - 1) END srand;

PROCEDURE rand(): INTEGER32;
BEGIN
  seed := (seed + 1) * 1103515245 + 12344;
  RETURN (seed + 1) DIV 65536 MOD 32768
END rand;

END libc.
