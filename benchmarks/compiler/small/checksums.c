/* CRC-16, CRC-32 and Fletcher's sum, bit by bit and byte by byte. */
static unsigned char block[200];

unsigned crc16(const unsigned char *p, unsigned n) {
  unsigned crc = 0xFFFF;
  unsigned char bit;
  while (n--) {
    crc ^= (unsigned)*p++ << 8;
    for (bit = 0; bit < 8; bit++) crc = crc & 0x8000 ? crc << 1 ^ 0x1021 : crc << 1;
  }
  return crc;
}

unsigned long crc32(const unsigned char *p, unsigned n) {
  unsigned long crc = 0xFFFFFFFF;
  unsigned char bit;
  while (n--) {
    crc ^= *p++;
    for (bit = 0; bit < 8; bit++) crc = crc & 1 ? crc >> 1 ^ 0xEDB88320 : crc >> 1;
  }
  return ~crc;
}

unsigned fletcher(const unsigned char *p, unsigned n) {
  unsigned char a = 0, b = 0;
  while (n--) {
    a += *p++;
    b += a;
  }
  return (unsigned)b << 8 | a;
}

int main(void) {
  unsigned char i;
  unsigned sum = 0;
  for (i = 0; i < sizeof block; i++) block[i] = i ^ i << 3;
  for (i = 0; i < 3; i++) sum += crc16(block + i, 190) + (unsigned)crc32(block + i, 190) + fletcher(block, 200 - i);
  return sum & 127;
}
