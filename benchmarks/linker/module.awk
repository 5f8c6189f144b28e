# One module of a program of `count`: `functions` functions, each in a section of its own, that
# call and load from other modules.
BEGIN {
  srand(module)
  if (module == 0) print ".globl _start\n_start: call f0_0"
  for (f = 0; f < functions; f++) {
    name = "f" module "_" f
    printf ".section .text.%s,\"ax\"\n.balign 2\n.globl %s\n.type %s, @function\n%s:\n", name, name, name, name
    print "addi sp, sp, -16\nsw ra, 12(sp)"
    for (step = 0; step < 4; step++) {
      other = int(rand() * count)
      printf "lui a5, %%hi(v%d)\nlw a0, %%lo(v%d)(a5)\nbeqz a0, 1f\naddi a1, a0, %d\n", other, other, step
      printf "call f%d_%d\n1:\n", int(rand() * count), int(rand() * functions)
    }
    printf "lw ra, 12(sp)\naddi sp, sp, 16\nret\n.size %s, . - %s\n", name, name
  }
  printf ".data\n.balign 4\n.globl v%d\nv%d: .word f%d_0\n", module, module, module
}
