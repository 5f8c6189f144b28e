        include "itself.asm"
