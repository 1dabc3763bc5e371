/* Paths and whole-file reads, on POSIX and Windows. */
#ifndef _WIN32
#define _XOPEN_SOURCE 700
#define _FILE_OFFSET_BITS 64
#endif

#include "level/parse/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#ifdef _WIN32
#include <io.h>
#include <windows.h>

enum { FULL_PATH_SIZE = C2D_LEVEL_MAX_PATH };
typedef struct _stat64 file_status;

static bool widen(const char *path, wchar_t *wide) {
    errno = ENOENT;
    return MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, FULL_PATH_SIZE) > 0;
}

static bool is_regular(const file_status *status) {
    return (status->st_mode & _S_IFMT) == _S_IFREG;
}

static bool get_status(const char *path, file_status *status) {
    wchar_t wide[FULL_PATH_SIZE];
    return widen(path, wide) && _wstat64(wide, status) == 0;
}

static int open_file(const char *path) {
    wchar_t wide[FULL_PATH_SIZE];
    return widen(path, wide) ? _wopen(wide, _O_RDONLY | _O_BINARY | _O_NOINHERIT) : -1;
}

static bool get_open_status(int file, file_status *status) { return _fstat64(file, status) == 0; }
static int read_some(int file, char *data, unsigned size) { return _read(file, data, size); }
static void close_file(int file) { (void)_close(file); }

static bool resolve(const char *path, char *full) {
    wchar_t wide[FULL_PATH_SIZE];
    wchar_t absolute[FULL_PATH_SIZE];
    if (!widen(path, wide) || !_wfullpath(absolute, wide, FULL_PATH_SIZE) ||
        WideCharToMultiByte(CP_UTF8, 0, absolute, -1, full, FULL_PATH_SIZE, NULL, NULL) <= 0) {
        return false;
    }
    for (char *slash = strchr(full, '\\'); slash; slash = strchr(slash, '\\')) {
        *slash = '/';
    }
    return true;
}

#else
#include <unistd.h>

enum { FULL_PATH_SIZE = PATH_MAX };
typedef struct stat file_status;

static bool is_regular(const file_status *status) { return S_ISREG(status->st_mode); }
static bool get_status(const char *path, file_status *status) { return stat(path, status) == 0; }

/* Should the path have become a pipe since it was looked at, this does not wait for a writer. */
static int open_file(const char *path) {
    return open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
}

static bool get_open_status(int file, file_status *status) { return fstat(file, status) == 0; }
static int read_some(int file, char *data, unsigned size) { return (int)read(file, data, size); }
static void close_file(int file) { (void)close(file); }
static bool resolve(const char *path, char *full) { return realpath(path, full) != NULL; }
#endif

static const char not_regular[] = "it is not a regular file";

/* strerror() follows the locale, and need not be safe in threads. */
static const char *system_cause(void) {
    if (errno == ENOENT || errno == ENOTDIR) {
        return "there is no such file";
    }
    return errno == EACCES ? "permission is denied" : "the system reports an error";
}

static const char *read_open_file(c2d_loader *loader, int file, c2d_bytes *out) {
    file_status status;
    if (!get_open_status(file, &status) || !is_regular(&status)) {
        return not_regular;
    }
    uint64_t size = (uint64_t)status.st_size;
    if (!c2d_loader_spend_bytes(loader, size)) {
        return "it is too large";
    }
    out->data = size <= SIZE_MAX / 2 ? c2d_realloc(NULL, (size_t)size) : NULL;
    if (!out->data) {
        c2d_loader_out_of_memory(loader);
        return "out of memory";
    }
    while (out->size < size) {
        uint64_t left = size - out->size;
        int count =
            read_some(file, out->data + out->size, left < 1U << 30 ? (unsigned)left : 1U << 30);
        if (count == 0) {
            break;
        }
        if (count < 0 && errno != EINTR) {
            return system_cause();
        }
        out->size += count > 0 ? (size_t)count : 0;
    }
    return NULL;
}

bool c2d_path_is_within(const char *path, const char *folder) {
    size_t length = strlen(folder);
    if (strncmp(path, folder, length) != 0) {
        return false;
    }
    const char *rest = path + length;
    if (length == 0 && (*rest == '/' || (*rest && rest[1] == ':'))) {
        return false;
    }
    if (length > 0 && folder[length - 1] != '/' && *rest++ != '/') {
        return path[length] == '\0';
    }
    return strncmp(rest, "../", 3) != 0 && strcmp(rest, "..") != 0;
}

const char *c2d_read_disk_file(c2d_loader *loader, const char *path, const char *root,
                               c2d_bytes *out) {
    char full_path[FULL_PATH_SIZE];
    char full_root[FULL_PATH_SIZE];
    if (root) {
        /* One answer for both cases, so that a level cannot learn what exists outside. */
        if (!resolve(root, full_root) || !resolve(path, full_path) ||
            !c2d_path_is_within(full_path, full_root)) {
            return "it is missing or outside the root folder";
        }
        path = full_path;
    }
    /* Merely opening a device can have effects, so look first. */
    file_status status;
    if (!get_status(path, &status)) {
        return system_cause();
    }
    if (!is_regular(&status)) {
        return not_regular;
    }
    int file = open_file(path);
    if (file < 0) {
        return system_cause();
    }
    const char *cause = read_open_file(loader, file, out);
    close_file(file);
    return cause;
}
