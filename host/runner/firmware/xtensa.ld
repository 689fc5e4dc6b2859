/* Xtensa code loads its constants from up to 256 KiB before itself. The linker puts each section of
   them ahead of its users, if one pattern takes both. LLVM's assembler leaves them unaligned. */
SECTIONS {
  .code : SUBALIGN(4) {
    KEEP(*(.boot))
    *(.literal .literal.* *.literal .text .text.*)
  } > CODE
}
