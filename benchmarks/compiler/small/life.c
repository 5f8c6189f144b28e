/* Conway's game of life on a small board of bytes. */
static unsigned char board[256], next[256];

static unsigned char step(void) {
  unsigned char at, n, alive = 0;
  for (at = 17; at < 239; at++) {
    n = board[at - 17] + board[at - 16] + board[at - 15] + board[at - 1] + board[at + 1] +
        board[at + 15] + board[at + 16] + board[at + 17];
    next[at] = n == 3 || (n == 2 && board[at]);
  }
  at = 0;
  do alive += board[at] = next[at];
  while (++at);
  return alive;
}

int main(void) {
  unsigned char round, sum = 0;
  board[104] = board[105] = board[119] = board[120] = board[136] = 1;
  for (round = 0; round < 15; round++) sum += step();
  return sum & 127;
}
