// A read-only FUSE view of a directory that behaves like slow storage, for benchmarks and tests.
//
//   STORE=/absolute/directory [SETTING=NUMBER...] slow-storage MOUNTPOINT
//
//   LATENCY       Microseconds that each lookup, open, listing and read waits, side by side, as on a share.
//   CACHED_NAMES  If 1, lookups do not wait, as when a share's client remembers them. FUSE makes those in
//                 one directory one at a time.
//   SEEK          Microseconds for the one head of a spinning disk to move. Files lie end to end in the
//                 order of their paths, pass under the head at 200 MB/s, and reads wait for each other.
//   NO_DIRECT     If 1, direct reads fail with EINVAL.
//
// Reading the file `.counts` gives the most requests that waited at once, the seeks and the bytes read,
// and sets them back to zero.

#define _GNU_SOURCE
#define FUSE_USE_VERSION 31
#include <dirent.h>
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <fuse.h>
#include <pthread.h>
#include <search.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { NANOS_PER_BYTE = 5, TRACK = 1 << 20, MAX_FILES = 1 << 20, COUNTS_SIZE = 64 };

static long latency, has_cached_names, seek_time, refuses_direct;
static atomic_long waiting, most_waiting, seeks, bytes_read;

static pthread_mutex_t head_lock = PTHREAD_MUTEX_INITIALIZER;
static long head, head_free_at;

static long setting(const char *name) { return getenv(name) ? atol(getenv(name)) : 0; }
static int is_counts(const char *path) { return strcmp(path, "/.counts") == 0; }
static const char *stored(const char *path) { return path[1] ? path + 1 : "."; }

static long nanos_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000L + now.tv_nsec;
}

static void wait_until(long nanos) {
    long others = ++waiting;
    if (others > most_waiting) most_waiting = others;
    struct timespec end = {nanos / 1000000000L, nanos % 1000000000L};
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &end, NULL);
    waiting--;
}

static void wait_for_network(void) {
    if (latency) wait_until(nanos_now() + 1000 * latency);
}

// The head serves reads as they come. What it has just passed is still in the drive's buffer, and a
// short way ahead is reached by reading on.
static void wait_for_head(long start, long length) {
    pthread_mutex_lock(&head_lock);
    long now = nanos_now(), end = start + length;
    if (head_free_at < now) head_free_at = now;
    if (labs(start - head) > TRACK / 4) {
        seeks++;
        head_free_at += 1000 * seek_time;
        head = start;
    }
    if (end > head) {
        head_free_at += (end - head) * NANOS_PER_BYTE;
        head = end;
    }
    long done_at = head_free_at;
    pthread_mutex_unlock(&head_lock);
    wait_until(done_at);
}

// Gives each file under `path` its place on the disk, from `position` on, and returns the next free one.
static long lay_out(const char *path, long position) {
    struct dirent **entries;
    int count = scandir(stored(path), &entries, NULL, alphasort);
    if (count < 0) {
        struct stat file;
        if (lstat(stored(path), &file) != 0) err(2, "%s", path);
        hsearch((ENTRY){strdup(path), (void *)position}, ENTER);
        return position + file.st_size;
    }
    for (int index = 0; index < count; index++) {
        char *name = entries[index]->d_name, *child;
        if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0) continue;
        if (asprintf(&child, "%s/%s", path[1] ? path : "", name) < 0) err(2, "asprintf");
        position = lay_out(child, position);
    }
    return position;
}

static void *slow_init(struct fuse_conn_info *connection, struct fuse_config *config) {
    connection->max_background = connection->congestion_threshold = 256;
    config->use_ino = 1;
    if (chdir(getenv("STORE")) != 0) abort();
    if (seek_time && hcreate(MAX_FILES)) lay_out("/", 0);
    return NULL;
}

static int slow_getattr(const char *path, struct stat *found, struct fuse_file_info *file) {
    if (is_counts(path)) {
        *found = (struct stat){.st_mode = S_IFREG | 0444, .st_nlink = 1};
        return 0;
    }
    if (!file && !has_cached_names) wait_for_network();
    return lstat(stored(path), found) == 0 ? 0 : -errno;
}

static int slow_readdir(const char *path, void *buffer, fuse_fill_dir_t fill, off_t offset,
                        struct fuse_file_info *file, enum fuse_readdir_flags flags) {
    wait_for_network();
    DIR *directory = opendir(stored(path));
    if (!directory) return -errno;
    struct dirent *entry;
    while ((entry = readdir(directory))) {
        struct stat kind = {.st_ino = entry->d_ino, .st_mode = DTTOIF(entry->d_type)};
        fill(buffer, entry->d_name, &kind, 0, 0);
    }
    return closedir(directory);
}

static int slow_open(const char *path, struct fuse_file_info *file) {
    file->direct_io = is_counts(path);
    wait_for_network();
    int fd = open(is_counts(path) ? "/dev/null" : stored(path), O_RDONLY);
    file->fh = fd;
    return fd < 0 ? -errno : 0;
}

static int slow_read(const char *path, char *buffer, size_t size, off_t offset, struct fuse_file_info *file) {
    if (is_counts(path)) {
        if (offset > 0 || size < COUNTS_SIZE) return 0;
        return sprintf(buffer, "%ld %ld %ld\n", atomic_exchange(&most_waiting, 0), atomic_exchange(&seeks, 0),
                       atomic_exchange(&bytes_read, 0));
    }
    if (refuses_direct && file->flags & O_DIRECT) return -EINVAL;
    ssize_t count = pread(file->fh, buffer, size, offset);
    if (count < 0) return -errno;
    bytes_read += count;
    wait_for_network();
    ENTRY *place = seek_time ? hsearch((ENTRY){(char *)path, NULL}, FIND) : NULL;
    if (place) wait_for_head((long)place->data + offset, count);
    return count;
}

static int slow_release(const char *path, struct fuse_file_info *file) { return close(file->fh); }

int main(int argc, char **argv) {
    if (argc != 2 || !getenv("STORE")) errx(2, "usage: STORE=DIRECTORY slow-storage MOUNTPOINT");
    latency = setting("LATENCY");
    has_cached_names = setting("CACHED_NAMES");
    seek_time = setting("SEEK");
    refuses_direct = setting("NO_DIRECT");
    static const struct fuse_operations operations = {
        .init = slow_init, .getattr = slow_getattr, .readdir = slow_readdir,
        .open = slow_open, .read = slow_read, .release = slow_release,
    };
    char *options[] = {argv[0], argv[1], "-o", "ro,max_threads=256,max_idle_threads=256"};
    return fuse_main(4, options, &operations, NULL);
}
