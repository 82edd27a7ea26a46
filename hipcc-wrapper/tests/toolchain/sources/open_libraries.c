#include <dlfcn.h>
#include <stdio.h>

static int value_of(void *library) { return ((int (*)(void))dlsym(library, "value"))(); }

int main(void) {
  /* Each round starts from the device variables' first values again. */
  for (int round = 0; round < 3; ++round) {
    void *one = dlopen("./libone.so", RTLD_NOW), *two = dlopen("./libtwo.so", RTLD_NOW);
    if (!one || !two) {
      puts(dlerror());
      return 1;
    }
    printf("%d ", value_of(one));
    printf("%d ", value_of(two));
    dlclose(one);
    printf("%d; ", value_of(two));
    dlclose(two);
  }
  puts("");
}
