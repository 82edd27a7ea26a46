#include <launch.h>

__global__ void measure(int *result) { *result = sizeof(TEXT) - 1; }
__global__ void twice(int *result, int value) { *result = TWICE(value + 1); }

int main() { printf("%s %d %d\n", TEXT, result_of(measure), result_of(twice, 20)); }
