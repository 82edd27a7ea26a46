// rocPRIM 5.3 with warps of 64 lanes, for which it moves data by DPP.
// needs: .drivers/rocprim-5.3
// flags: -isystem .drivers/rocprim-5.3/usr/include --offload-arch=gfx90a
// only: intel-spirv gpu default, its kernels take long to build
// cuda: no, it is AMD's library
#include "rocprim.hip"
