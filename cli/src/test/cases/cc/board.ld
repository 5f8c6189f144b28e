MEMORY {
  ROM (rx) : ORIGIN = 0x80000000, LENGTH = 64K
  RAM (rw) : ORIGIN = 0x80100000, LENGTH = 16K
}
SECTIONS {
  .text : { *(.text*) *(.rodata*) } > ROM
  .fast : { *(.fast) } > RAM AT> ROM
  .data : { *(.data*) } > RAM AT> ROM
  .bss : { *(.bss*) *(COMMON) } > RAM
}
