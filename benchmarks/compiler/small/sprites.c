/* A game's frame: clears a screen, moves sprites, and draws them through masks. */
#define WIDTH 32
#define COUNT 8

struct sprite {
  unsigned char x, y;
  signed char dx, dy;
  const unsigned char *shape;
};

static unsigned char screen[WIDTH * 24];
static struct sprite sprites[COUNT];
static const unsigned char ball[] = {0xC3, 0x3C, 0x81, 0x7E, 0x00, 0xFF, 0x81, 0x7E,
                                     0xC3, 0x3C, 0x0F, 0xA0, 0xF0, 0x05, 0x18, 0x42};

void clear(unsigned char *p, unsigned n) {
  do *p++ = 0;
  while (--n);
}

void move(struct sprite *s) {
  s->x += s->dx;
  s->y += s->dy;
  if (s->x == 0 || s->x >= WIDTH - 2) s->dx = -s->dx;
  if (s->y == 0 || s->y >= 20) s->dy = -s->dy;
}

void draw(const struct sprite *s) {
  unsigned char *to = screen + s->y * WIDTH + s->x;
  const unsigned char *from = s->shape;
  unsigned char row;
  for (row = 0; row < 4; row++) {
    to[0] = (to[0] & from[0]) | from[1];
    to[1] = (to[1] & from[2]) | from[3];
    from += 4;
    to += WIDTH;
  }
}

int main(void) {
  unsigned char frame, i, sum = 0;
  for (i = 0; i < COUNT; i++) {
    sprites[i].x = 2 + 3 * i;
    sprites[i].y = 1 + 2 * i;
    sprites[i].dx = i & 1 ? 1 : -1;
    sprites[i].dy = i & 2 ? 1 : -1;
    sprites[i].shape = ball;
  }
  for (frame = 0; frame < 30; frame++) {
    clear(screen + (frame & 3) * 192, 192);
    for (i = 0; i < COUNT; i++) {
      move(&sprites[i]);
      draw(&sprites[i]);
    }
    for (i = 0; i < 200; i++) sum += screen[i];
  }
  return sum & 127;
}
