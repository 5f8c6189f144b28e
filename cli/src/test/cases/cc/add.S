#include "three.h"

	.globl add3
add3:	addi a0, a0, THREE
	ret
