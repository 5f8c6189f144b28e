struct point { int x int y; } //~ E0006 E0006
int first(void) {
  int a = 1 //~ E0006
  a = (a + ; //~ E0006
  for (a = 0; a < ; a++) { //~ E0006
    a++;
  }
  if (a b) { a++; } else { a--; } //~ E0006
  char *text = "open; //~ E0005
  a = 2;
  a = a @ 2; //~ E0004
  _Complex double z; //~ E5117
  int inner(void) { return 1; } //~ E5117
  else a++; //~ E0006
  return a;
}
int list[] = {1, 2 3}; //~ E0006
int last(void) { return 0; }
