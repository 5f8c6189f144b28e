IMPLEMENTATION MODULE Terminal;

IMPORT Streams;

PROCEDURE Read(VAR ch: CHAR);
BEGIN Streams.Read(Streams.in, ch) END Read;

PROCEDURE ReadAgain;
BEGIN Streams.Unread(Streams.in) END ReadAgain;

PROCEDURE ReadChar(): [CHAR];
VAR ch: CHAR;
BEGIN Read(ch); RETURN ch END ReadChar;

PROCEDURE KeyPressed(): BOOLEAN;
VAR ch: CHAR;
BEGIN RETURN Streams.Peek(Streams.in, ch) END KeyPressed;

PROCEDURE BusyRead(VAR ch: CHAR);
BEGIN Read(ch) END BusyRead;

PROCEDURE ReadString(VAR text: ARRAY OF CHAR);
BEGIN Streams.ReadLine(Streams.in, text) END ReadString;

PROCEDURE Write(ch: CHAR);
BEGIN Streams.Write(Streams.out, ch) END Write;

PROCEDURE WriteString(text: ARRAY OF CHAR);
BEGIN Streams.WriteString(Streams.out, text) END WriteString;

PROCEDURE WriteLn;
BEGIN Streams.WriteLn(Streams.out) END WriteLn;

END Terminal.
