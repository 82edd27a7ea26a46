// Makes the order of work visible: each step appends a digit to a number that the host can read.
#pragma once
#include "host.h"

__global__ void append(int *digits, int digit) { *digits = *digits * 10 + digit; }
