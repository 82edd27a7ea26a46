// Registers a file's kernels and variables before its static constructors run, as nvcc does.
//
// Clang does it after them, in a function that is local to the object, and that exists only if
// there is device code. Only the assembler can name it. Its second, later call adds only the
// managed variables.
#pragma once

#if !defined(__HIP_DEVICE_COMPILE__) && defined(__x86_64__)
extern "C" __attribute__((weak, visibility("default"))) void __rosehipRegisterEarly(void (*)());

__attribute__((constructor(101))) static void __rosehip_register_early() {
  void (*__register)();
  __asm__(".weakref __rosehip_register%=, __hip_module_ctor\n"
          "{movq __rosehip_register%=@GOTPCREL(%%rip), %0"
          "|mov %0, QWORD PTR [rip + __rosehip_register%=@GOTPCREL]}"
          : "=r"(__register));
  if (__register && __rosehipRegisterEarly)
    __rosehipRegisterEarly(__register);
}
#endif
