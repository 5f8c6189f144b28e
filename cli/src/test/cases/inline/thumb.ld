MEMORY { rom : ORIGIN = 0, LENGTH = 32K  ram : ORIGIN = 0x20000000, LENGTH = 16K }
SECTIONS {
  .text : { KEEP(*(.vectors)) *(.text*) *(.rodata*) } > rom
  .data : { *(.data*) } > ram AT > rom
  .bss : { *(.bss*) } > ram
}
