MEMORY { rom (rx) : ORIGIN = 0x1000, LENGTH = 4K
         ram (w) : ORIGIN = 0x200, LENGTH = 0x100 }
PHDRS { code PT_LOAD; data PT_LOAD FLAGS(6); }
SECTIONS {
  .text : { KEEP(*(SORT(.text*))) . = ALIGN(8); LONG(size) } > rom :code =0xEA
  .data : { first = .; *(EXCLUDE_FILE(*x.o) .data) . += 4; } > ram AT> rom :data
  PROVIDE(size = SIZEOF(.data) > 2 ? . - first : 0);
  ASSERT(DEFINED(first), "no data")
}
