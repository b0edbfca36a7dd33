// Reads files and does nothing with them: the least time that any checksum tool can take on a warm cache.
//
//   floor FILE       maps it in windows of 8 MiB, and touches each cache line
//   floor DIRECTORY  opens, reads and closes the regular files directly in each of its directories
//   floor DIRECTORY stat  also asks for the state of each file, as a tool must that records or checks metadata
//
// It runs one thread on each core.

#define _GNU_SOURCE
#include <dirent.h>
#include <err.h>
#include <fcntl.h>
#include <glob.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { WINDOW = 8 << 20, READ = 256 << 10, LINE = 64, AHEAD = 4096 };

static glob_t directories;
static size_t job_count;
static atomic_size_t next_job;
static int large_file, asks_for_state;
static off_t large_size;

static void touch_window(size_t job) {
    off_t start = (off_t)job * WINDOW;
    size_t length = large_size - start < WINDOW ? large_size - start : WINDOW;
    volatile char *bytes = mmap(NULL, length, PROT_READ, MAP_SHARED, large_file, start);
    if (bytes == MAP_FAILED) err(2, "mmap");
    for (size_t offset = 0; offset < length; offset += LINE) {
        __builtin_prefetch((char *)bytes + offset + AHEAD);
        (void)bytes[offset];
    }
    munmap((void *)bytes, length);
}

static void read_directory(size_t job) {
    static _Thread_local _Alignas(4096) char buffer[READ];
    DIR *directory = opendir(directories.gl_pathv[job]);
    if (!directory) err(2, "%s", directories.gl_pathv[job]);
    struct dirent *entry;
    while ((entry = readdir(directory))) {
        if (entry->d_type != DT_REG) continue;
        int file = openat(dirfd(directory), entry->d_name, O_RDONLY);
        struct stat state;
        if (asks_for_state && fstat(file, &state) != 0) err(2, "%s", entry->d_name);
        ssize_t count = READ;
        while (count == READ) count = read(file, buffer, READ);
        if (count < 0) err(2, "%s", entry->d_name);
        close(file);
    }
    closedir(directory);
}

static void *work(void *unused) {
    size_t job;
    while ((job = next_job++) < job_count) (large_size ? touch_window : read_directory)(job);
    return unused;
}

int main(int argc, char **argv) {
    struct stat given;
    if (argc < 2 || argc > 3 || stat(argv[1], &given) != 0) errx(2, "usage: floor FILE | DIRECTORY [stat]");
    asks_for_state = argc == 3;
    if (S_ISREG(given.st_mode)) {
        large_file = open(argv[1], O_RDONLY);
        large_size = given.st_size;
        job_count = (large_size + WINDOW - 1) / WINDOW;
    } else {
        if (chdir(argv[1]) != 0 || glob("*", 0, NULL, &directories) != 0) errx(2, "cannot list %s", argv[1]);
        job_count = directories.gl_pathc;
    }
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) err(2, "sched_getaffinity");
    long cores = CPU_COUNT(&allowed);
    pthread_t threads[cores];
    for (long core = 0; core < cores; core++) pthread_create(&threads[core], NULL, work, NULL);
    for (long core = 0; core < cores; core++) pthread_join(threads[core], NULL);
}
