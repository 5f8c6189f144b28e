#ifndef _BITS_MBSTATE_H
#define _BITS_MBSTATE_H

typedef struct {
  __UINT32_TYPE__ __code;
  unsigned char __missing, __length;
} mbstate_t;

#endif
