// hipCUB and rocThrust 5.7 with warps of 64 lanes.
// needs: .drivers/rocthrust-5.7
// flags: -I .drivers/rocthrust-5.7/usr/include --offload-arch=gfx90a
// only: intel-spirv gpu default, its kernels take long to build
// cuda: no, they are AMD's libraries
#include "hipcub_thrust.hip"
