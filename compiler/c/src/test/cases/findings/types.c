#include "types.h"
struct later;
struct twice { int a; char a; }; //~ E5107
struct bad { struct later part; int list[]; int after; }; //~ E5111 E5111
struct bits { int wide : 40; float real : 2; }; //~ E5111 E5111
union twice *wrong; //~ E5107
long char odd; //~ E5111
int negative[-1], huge[0x7fffffff][4]; //~ E5111 E5116
int length = 3, varying[length]; //~ E5110
int copy = length; //~ E5110
double length; //~ E5107
int once = 1, once = 2; //~ E5107
int table[2] = {[2] = 1}; //~ E5113
int vector __attribute__((vector_size(16))); //~ E5117
_Static_assert(sizeof(int) == 3, "three"); //~ E5105
int number = 09, real = 1.2.3; //~ E5101 E5101
struct pair { const int key; int value; };
int two(int, int);
void nothing(void);

int mistakes(struct pair pair, struct later *opaque, int n) {
  const int fixed = 1;
  register int fast = 0;
  int list[2];
  fixed = lenght + lenght; //~ E5106 E5109
  pair = pair; //~ E5109
  list = 0; //~ E5109
  3 = n; //~ E5109
  n = pair.valeu + opaque->x + pair->key; //~ E5106 E5111 E5108
  n = two(1) + two(pair, nothing()) + n(); //~ E5114 E5108 E5108 E5108
  n = *n + *&fast + (int)pair + 1.5 % 2; //~ E5108 E5109 E5108 E5108
  n = DOUBLE(pair);
  n = _Generic(n, float: 1) + __builtin_return_address(0); //~ E5108 E5117
  switch (n) { case 1: case 0 ... 2: case n: break; } //~ E5107 E5110
  break; //~ E5115
  goto inside; //~ E5115
  goto nowhere; //~ E5106
  { int array[n]; inside: array[0] = 0; }
  asm("%2" : "r"(n)); //~ E5118 E5118
  return pair; //~ E5108
}
