#define DOUBLE(x) ((x) * 2)
