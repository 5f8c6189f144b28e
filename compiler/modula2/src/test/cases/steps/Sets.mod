MODULE Sets;
FROM InOut IMPORT Write, WriteLn;
TYPE Chars = SET OF CHAR; Day = (mon, tue, wed, thu); Days = SET OF Day;
VAR vowels, s: Chars; days: Days; code: CARDINAL;
BEGIN
  vowels := Chars{"a", "e", "i"}; s := Chars{"a".."j"} - vowels; INCL(s, "z"); EXCL(s, "b");
  FOR code := 0 TO 255 DO
    IF CHR(code) IN s THEN Write(CHR(code)) END
  END;
  days := Days{mon, wed} / Days{wed..thu};
  IF (days = Days{mon, thu}) AND (days >= Days{thu}) AND (s * vowels = Chars{}) THEN Write("!") END;
  WriteLn
END Sets.
