/* What every program costs; it is taken off the sizes of the others. */
int main(void) { return 0; }
