_Alignas(1) int loose; //~ E5112
typedef _Alignas(8) int wide; //~ E5112
_Noreturn int variable; //~ E5112
struct alone { int list[]; }; //~ E5111
int untyped(size_t); //~ W5207
void hidden(struct later *pointer); //~ W5225
__attribute__((interrupt)) int handler(void); //~ E5112
typedef struct { char a; int b; } spread __attribute__((packed)); //~ W5222
int promoted();
int promoted(char); //~ E5107

int star(int list[2][*]) { //~ E5111
  register int pair[2] = {0};
  for (static int i; i < 2; i++) { //~ E5112
    list[0][i] = pair[i]; //~ E5109
  }
  return 0;
}
