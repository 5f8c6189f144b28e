/* It would sleep for ever if all the input came between its test and its `sleep`. */
#include <avr/interrupt.h>
#include <avr/sleep.h>

static volatile char done;

ISR(USART_RX_vect) {
  char c = UDR0;
  UDR0 = c + 1;
  done = c == 'c';
}

int main(void) {
  UCSR0B = _BV(RXCIE0) | _BV(RXEN0) | _BV(TXEN0);
  sei();
  while (!done) {
    sleep_mode();
  }
  return 3;
}
