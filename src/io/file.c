#include "io/file.h"

#include "base/clock.h"
#include "base/random.h"
#include "io/text.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Writes the path of `name` in the folder that holds `neighbour`. */
static int place_beside(char *path, const char *neighbour, const char *name) {
    const char *slash = *name == '/' ? NULL : strrchr(neighbour, '/');
    size_t folder = slash ? (size_t)(slash + 1 - neighbour) : 0;
    size_t length = strlen(name);
    if (folder + length >= PATH_MAX)
        return ENAMETOOLONG;
    memmove(path, neighbour, folder);
    memcpy(path + folder, name, length + 1);
    return 0;
}

/* realpath would not do: a link may point to a file that is yet to be made. */
static int follow_links(char *target, const char *path) {
    enum { MOST_LINKS = 40 };
    char link[PATH_MAX];
    int failure = place_beside(target, "", path);
    for (int links = 0; !failure; links++) {
        ssize_t length = readlink(target, link, sizeof link - 1);
        if (length < 0)
            break;
        link[length] = '\0';
        failure = links < MOST_LINKS ? place_beside(target, target, link) : ELOOP;
    }
    return failure;
}

/* mkstemp would not do: it ignores the umask, which a library cannot read without changing it. */
static int open_temporary(wf_file *file) {
    enum { ATTEMPTS = 100 };
    wf_random random = wf_random_seeded((uint64_t)(wf_now() * 1e9) + (uint64_t)getpid());
    int failure = EEXIST;
    for (int attempt = 0; attempt < ATTEMPTS && failure == EEXIST; attempt++) {
        char name[40];
        (void)snprintf(name, sizeof name, ".wayfare-%016" PRIx64, wf_random_next(&random));
        failure = place_beside(file->temporary, file->target, name);
        if (!failure && !(file->stream = fopen(file->temporary, "wbxe")))
            failure = errno;
    }
    return failure;
}

/* Leaves a mode of 0 where there is no such file yet. */
static int inspect(const char *path, struct stat *facts) {
    if (stat(path, facts) != 0) {
        facts->st_mode = 0;
        return errno == ENOENT && *path ? 0 : errno;
    }
    if (S_ISDIR(facts->st_mode))
        return EISDIR;
    return access(path, W_OK) == 0 ? 0 : errno;
}

static bool is_special(const struct stat *facts) {
    return facts->st_mode && !S_ISREG(facts->st_mode);
}

int wf_file_begin(wf_file *file, const char *path) {
    struct stat facts;
    int failure = inspect(path, &facts);
    file->stream = NULL;
    *file->temporary = '\0';
    if (!failure && is_special(&facts))
        return (file->stream = fopen(path, "wbe")) ? 0 : errno;
    if (failure || (failure = follow_links(file->target, path)) || (failure = open_temporary(file)))
        return failure;
    if (facts.st_mode) {
        /* Keeps the owner and permissions as far as this user and file system can. */
        int descriptor = fileno(file->stream);
        bool same_group = fchown(descriptor, facts.st_uid, facts.st_gid) == 0 ||
                          fchown(descriptor, (uid_t)-1, facts.st_gid) == 0;
        (void)fchmod(descriptor, facts.st_mode & (same_group ? 0777 : 0707));
    }
    return 0;
}

int wf_file_end(wf_file *file, int failure) {
    if (fclose(file->stream) != 0 && !failure)
        failure = errno;
    if (!*file->temporary)
        return failure;
    if (!failure && rename(file->temporary, file->target) != 0)
        failure = errno;
    if (failure)
        (void)unlink(file->temporary);
    return failure;
}

wf_status wf_path_writable(const char *path, wf_error *error) {
    struct stat facts;
    wf_file file;
    int failure = inspect(path, &facts);
    bool allowed = !failure;
    /* Opening a pipe to try it would end its reader. */
    if (!failure && !is_special(&facts) && !(failure = wf_file_begin(&file, path)))
        wf_file_end(&file, ECANCELED);
    if (!failure)
        return WF_OK;
    wf_describe(error, "cannot write it: %s",
                failure == ENOENT              ? "its folder does not exist"
                : allowed && failure == EACCES ? "its folder is read-only; give -o another"
                                               : strerror(failure));
    return wf_blame(path, WF_ERR_INPUT, error);
}
