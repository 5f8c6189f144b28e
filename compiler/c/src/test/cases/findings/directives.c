#defin A //~ E5102
#define B(x, x) //~ E5103
#define C(x) #y //~ E5103
#define D ## x //~ E5103
#define E(a, b) a ## b //~ E5103
#define TWO(a, b) a
int x = E(1, + 1), y = TWO(1); //~ E5103
#if 1 + //~ E5102
#endif
#if 1 / 0 //~ E5102
#else
#else //~ E5102
#endif extra //~ W5203
#endif //~ E5102
#error don't go on //~ E5105
#warning mind this //~ W5201
#define TWO 2 //~ W5202
#pragma pack(3) //~ E5102
#pragma omp parallel //~ E5117
#pragma whatever //~ W5244
#include "absent.h" //~ E5104
