/* The regions CODE, STACK and DATA come from the board's MemoryMap. */

ENTRY(board_reset)

SECTIONS {
  .text : {
    KEEP(*(.boot))
    *(.text .text.*)
  } > CODE
  .ARM.exidx : { *(.ARM.exidx*) } > CODE

  .rodata : {
    . = ALIGN(4);
    board_constructors_begin = .;
    KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*) .init_array))
    board_constructors_end = .;
    *(.rodata .rodata.* .srodata .srodata.*)
  } > DATA

  .data : { *(.data .data.* .sdata .sdata.*) } > DATA

  /* picolibc keeps errno in thread-local storage. The one thread uses this block in place. */
  .tdata : ALIGN(8) {
    board_thread_block = .;
    *(.tdata .tdata.*)
  } > DATA
  .tbss : { *(.tbss .tbss.*) } > DATA

  .bss : {
    . += SIZEOF(.tbss); /* The linker gives .tbss no room of its own. */
    *(.sbss .sbss.* .bss .bss.* COMMON)
  } > DATA

  board_free_begin = ALIGN(16);
  board_free_end = ORIGIN(DATA) + LENGTH(DATA);
  board_stack_top = ORIGIN(STACK) + LENGTH(STACK);
}
