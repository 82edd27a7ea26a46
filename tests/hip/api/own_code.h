// The code object that hipcc stored in this program, so that modules are tested without a compiler.
#pragma once
#include "suite.h"

#include <elf.h>

inline std::vector<char> own_code_object() {
  std::FILE *file = std::fopen("/proc/self/exe", "rb");
  EXPECT(file && !std::fseek(file, 0, SEEK_END));
  std::vector<char> program(std::ftell(file));
  std::rewind(file);
  EXPECT(std::fread(program.data(), 1, program.size(), file) == program.size());
  std::fclose(file);

  auto *header = (const Elf64_Ehdr *)program.data();
  auto *sections = (const Elf64_Shdr *)&program[header->e_shoff];
  const char *names = &program[sections[header->e_shstrndx].sh_offset];
  for (const Elf64_Shdr *section = sections; section < sections + header->e_shnum; ++section)
    if (!std::strcmp(names + section->sh_name, ".hip_fatbin"))
      return {&program[section->sh_offset], &program[section->sh_offset + section->sh_size]};
  suite::fail(__FILE__, __LINE__, "the program has no .hip_fatbin section");
}

inline hipModule_t load_own_module() {
  hipModule_t module;
  OK(hipModuleLoadData(&module, own_code_object().data()));
  return module;
}
