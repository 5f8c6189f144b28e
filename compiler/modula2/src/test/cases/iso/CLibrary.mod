MODULE CLibrary;
FROM SYSTEM IMPORT ADDRESS, ADR;
FROM libc IMPORT printf, snprintf, malloc, realloc, free, strcpy, strcat, strlen, memmove, puts;
VAR p: ADDRESS; blocks: ARRAY [0..19] OF ADDRESS; i, round: INTEGER; s: ARRAY [0..15] OF CHAR;
BEGIN
  printf("[%5d|%-5d|%05d|%+.3d|%#x|%X|%o|%c|%.2s|%*s|%%]\n", 42, 42, -42, 7, 255, 255, 8, ORD("z"), "abc", 3, "r");
  printf("[%f|%.0f|%8.2f|%e|%g|%g|%G]\n", 0.1, 2.5, -3.14159, 12345.678, 100000.0, 1.0E6, 1.0E-5);
  printf("%d %s\n", snprintf(s, 4, "%ld", VAL(LONGINT, 100000)), s);
  p := malloc(4); strcpy(p, "abc"); p := realloc(p, 400); strcat(p, "def");
  memmove(p + 1, p, strlen(p) + 1); puts(p); free(p);
  (* Far more than a 16-bit heap holds, unless freed blocks merge. *)
  FOR round := 1 TO 50 DO
    FOR i := 0 TO 19 DO
      blocks[i] := malloc(300 + round * 7 + i);
      IF blocks[i] = NIL THEN HALT END
    END;
    FOR i := 0 TO 19 DO free(blocks[i * 7 MOD 20]) END
  END
END CLibrary.
