// A debug build gives the same answers.
// flags: -O0 -g
// cuda: no, it repeats codegen/structure
#include "structure.h"
