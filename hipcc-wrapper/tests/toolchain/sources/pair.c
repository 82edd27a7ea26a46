#include <stdio.h>

int first(void), second(void);

int main(void) {
  int new = first(); /* This is not C++. */
  printf("%d %d\n", new, second());
}
