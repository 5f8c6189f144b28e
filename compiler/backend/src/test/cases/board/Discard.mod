MODULE Discard;   (* a read whose value is not used still takes a byte *)
VAR port[0FF00H]: CHAR;
PROCEDURE Second;
VAR ch: CHAR;
BEGIN ch := port; ch := port; port := ch END Second;
BEGIN Second END Discard.
