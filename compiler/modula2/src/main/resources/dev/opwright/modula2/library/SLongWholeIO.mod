IMPLEMENTATION MODULE SLongWholeIO;

FROM StdChans IMPORT InChan, OutChan;
IMPORT LongWholeIO;

PROCEDURE ReadInt(VAR value: LONGINT);
BEGIN LongWholeIO.ReadInt(InChan(), value) END ReadInt;

PROCEDURE ReadCard(VAR value: LONGCARD);
BEGIN LongWholeIO.ReadCard(InChan(), value) END ReadCard;

PROCEDURE WriteInt(value: LONGINT; width: CARDINAL);
BEGIN LongWholeIO.WriteInt(OutChan(), value, width) END WriteInt;

PROCEDURE WriteCard(value: LONGCARD; width: CARDINAL);
BEGIN LongWholeIO.WriteCard(OutChan(), value, width) END WriteCard;

END SLongWholeIO.
