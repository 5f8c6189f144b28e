MODULE Mixed;
IMPORT libc, other;

PROCEDURE Double(x: INTEGER): INTEGER;
BEGIN RETURN 2 * x END Double;

VAR large: LONGINT;
BEGIN
  large := 5000000000;
  libc.printf("%ld %d\n", large, other.half(42));
  other.say
END Mixed.
