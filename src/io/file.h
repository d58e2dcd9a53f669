/* A file that appears whole or not at all. Both functions return an errno, or 0. */
#ifndef WF_IO_FILE_H
#define WF_IO_FILE_H

#include <limits.h>
#include <stdio.h>

typedef struct {
    FILE *stream;
    char target[PATH_MAX];    /* past any symbolic links */
    char temporary[PATH_MAX]; /* empty for a device or pipe, which is written directly */
} wf_file;

int wf_file_begin(wf_file *file, const char *path);

/* Puts the file in place or, given a `failure`, discards it. */
int wf_file_end(wf_file *file, int failure);

#endif
