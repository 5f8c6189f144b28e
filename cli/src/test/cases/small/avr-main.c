#include <avr/eeprom.h>
#include <avr/interrupt.h>
#include <avr/io.h>
#include <avr/pgmspace.h>
#include <avr/sleep.h>
#include <stdio.h>

int work(void);
uint8_t EEMEM saved[4] = {1, 2, 3, 4};
FUSES = {.low = 0xFF, .high = 0xDE, .extended = 0xFD};
volatile unsigned overflows, matches, periods;

ISR(TIMER0_OVF_vect) { overflows++; }
ISR(TIMER1_COMPA_vect) { matches++; }
ISR(TIMER2_OVF_vect) { periods++; }

static int put(char c, FILE *stream) {
  (void)stream;
  loop_until_bit_is_set(UCSR0A, UDRE0);
  UDR0 = c;
  return 0;
}
static FILE terminal = FDEV_SETUP_STREAM(put, NULL, _FDEV_SETUP_WRITE);

int main(void) {
  UCSR0B = _BV(TXEN0) | _BV(RXEN0);
  stdout = &terminal;
  TCCR0B = _BV(CS01); /* Overflows every 2048 cycles. */
  OCR1A = 999;
  TCCR1B = _BV(WGM12) | _BV(CS10); /* Matches every 1000. */
  TCCR2A = _BV(WGM20);
  TCCR2B = _BV(CS21); /* Up and down in 4080. */
  TIMSK0 = _BV(TOIE0);
  TIMSK1 = _BV(OCIE1A);
  TIMSK2 = _BV(TOIE2);
  sei();
  while (overflows < 100) {
    sleep_mode();
  }
  cli();
  printf_P(PSTR("%u %u %u\n"), overflows, matches, periods);
  eeprom_write_byte(&saved[0], 9);
  printf("%d\n", eeprom_read_byte(&saved[0]) + eeprom_read_byte(&saved[3]));
  while (bit_is_set(UCSR0A, RXC0)) {
    putchar(UDR0 ^ 0x20);
  }
  sei();
  return work();
}
