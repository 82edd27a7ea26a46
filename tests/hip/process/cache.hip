// The kernel cache, when its writers die or its folder is of no use.
// cuda: no, it tests Rosehip's cache
// only: intel-c, the cache lies above the drivers, and PoCL writes files of its own
#include "child.h"

#include <filesystem>
#include <linux/capability.h>
#include <sys/inotify.h>
#include <sys/resource.h>
#include <sys/syscall.h>

namespace fs = std::filesystem;

template <int digit> __global__ void set(int *out) { *out = digit; }

// An empty folder, which children then use.
struct Cache {
  Cache() {
    char name[] = "cache-XXXXXX";
    folder = fs::absolute(mkdtemp(name));
    setenv("ROSEHIP_CACHE_DIR", folder.c_str(), 1);
    setenv("ROSEHIP_LOG", "debug", 1);
  }
  ~Cache() { fs::remove_all(folder); }
  std::vector<fs::path> files() const { return {fs::directory_iterator(folder), {}}; }

  fs::path folder;
};

template <class Body> static bool compiles(Body body) {
  return Child(body).succeeds().says("is being compiled");
}

static void expect_a_miss_and_then_a_hit() {
  EXPECT(compiles(run_a_kernel));
  EXPECT(!compiles(run_a_kernel));
}

// A write past that size raises SIGXFSZ. Where that is ignored, it fails as on a full disk.
static void run_with_room_for(rlim_t bytes, void (*on_signal)(int)) {
  rlimit size = {bytes, bytes}, core = {0, 0};
  EXPECT(setrlimit(RLIMIT_FSIZE, &size) == 0 && setrlimit(RLIMIT_CORE, &core) == 0);
  std::signal(SIGXFSZ, on_signal);
  run_a_kernel();
}

TEST_ALONE(a_writer_that_dies_halfway_leaves_no_entry) {
  Cache cache;
  for (rlim_t bytes : {0, 500})
    EXPECT(Child([=] { run_with_room_for(bytes, SIG_DFL); }).wait().died_of(SIGXFSZ));
  EXPECT(cache.files().size() == 2);
  expect_a_miss_and_then_a_hit();
}

TEST_ALONE(a_writer_that_is_killed_blocks_no_other) {
  Cache cache;
  int changes = inotify_init();
  EXPECT(inotify_add_watch(changes, cache.folder.c_str(), IN_CREATE) >= 0);
  Child writer([] {
    run_a_kernel();
    pause();
  });
  char event[4096];
  EXPECT(read(changes, event, sizeof event) > 0);
  writer.kill();
  EXPECT(writer.wait().died_of(SIGKILL));
  Child(run_a_kernel).succeeds();
  EXPECT(!compiles(run_a_kernel));
}

TEST_ALONE(a_full_disk_costs_only_the_entry) {
  Cache cache;
  EXPECT(Child([] { run_with_room_for(500, SIG_IGN); }).succeeds().says("could not be cached"));
  EXPECT(cache.files().empty());
}

TEST_ALONE(a_read_only_folder_serves_what_it_has) {
  Cache cache;
  auto without_privileges = [] {
    __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
    __user_cap_data_struct none[2] = {};
    EXPECT(syscall(SYS_capset, &header, none) == 0);
    run_a_kernel();
    int *out = device_zeros<int>(1);
    set<1><<<1, 1>>>(out);
    EXPECT(download(out, 1)[0] == 1);
  };
  EXPECT(compiles(run_a_kernel));
  fs::permissions(cache.files().at(0), fs::perms::owner_read);
  fs::permissions(cache.folder, fs::perms::owner_read | fs::perms::owner_exec);
  Ending ending = Child(without_privileges).succeeds();
  fs::permissions(cache.folder, fs::perms::owner_all);
  EXPECT(ending.says("is in the cache") && ending.says("could not be cached"));
  EXPECT(cache.files().size() == 1);
}

TEST_ALONE(a_file_in_place_of_the_folder_is_left_alone) {
  Cache cache;
  fs::remove(cache.folder);
  fs::copy_file("/proc/self/exe", cache.folder);
  EXPECT(compiles(run_a_kernel));
  EXPECT(fs::file_size(cache.folder) == fs::file_size("/proc/self/exe"));
}

TEST_ALONE(a_corrupt_entry_is_replaced) {
  Cache cache;
  EXPECT(compiles(run_a_kernel));
  fs::path entry = cache.files().at(0);
  FILE *file = std::fopen(entry.c_str(), "r+");
  EXPECT(!std::fseek(file, -100, SEEK_END) && std::fputs("damage", file) >= 0);
  std::fclose(file);
  EXPECT(compiles(run_a_kernel));
  // An entry that is larger than the whole cache is not even read.
  fs::resize_file(entry, 1ull << 40);
  expect_a_miss_and_then_a_hit();
}

TEST_ALONE(a_key_depends_on_no_path_and_no_process) {
  Cache cache;
  EXPECT(compiles(run_a_kernel));
  fs::path moved = cache.folder / "moved";
  fs::create_directory(moved);
  fs::copy(cache.files().at(cache.files()[0] == moved), moved);
  setenv("ROSEHIP_CACHE_DIR", ".", 1);
  EXPECT(!compiles([&] {
    fs::current_path(moved);
    run_a_kernel();
  }));
}

TEST_ALONE(processes_that_share_a_small_cache_get_their_own_kernels) {
  Cache cache;
  EXPECT(compiles(run_a_kernel));
  size_t limit = fs::file_size(cache.files().at(0)) * 5 / 2;
  setenv("ROSEHIP_CACHE_SIZE", std::to_string(limit).c_str(), 1);
  auto run_from = [](int first) {
    return Child([=] {
      void (*kernels[])(int *) = {set<0>, set<1>, set<2>, set<3>};
      int *out = device_zeros<int>(1);
      for (int turn = first; turn < first + 4; ++turn) {
        kernels[turn % 4]<<<1, 1>>>(out);
        EXPECT(download(out, 1)[0] == turn % 4);
      }
    });
  };
  for (const Child &child : {run_from(0), run_from(0), run_from(2)})
    child.succeeds();
  size_t total = 0;
  for (const fs::path &file : cache.files())
    total += fs::file_size(file);
  EXPECT(total > 0 && total <= limit);
}
