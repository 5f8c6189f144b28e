uint8_t small; //~ E5106
uint8_t again;
int size(FILE *file) { return (size_t) file; } //~ E5106 E5106
void body(void) {
  unsinged count = 0; //~ E5106
}
