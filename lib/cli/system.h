/* Files and other programs. Each of these dies on failure, and no shell is ever involved. */
#ifndef GRABEN_CLI_SYSTEM_H
#define GRABEN_CLI_SYSTEM_H

#include "base/text.h"

void system_start(const char *argv0);

/* The absolute path of the folder that holds the graben programs. */
const char *program_folder(void);

/* The absolute path of one of the installed pipelines/ files. */
const char *shared_file(const char *name);

/* "stdin" for "-", or else the path. */
const char *input_name(const char *path);

/* Opens a file, or standard input for "-". */
FILE *open_input(const char *path);

/* A whole file, which lasts as long as the program. */
const Text *read_file(const char *path, int64_t limit);

/* A file's text with no byte order mark, or NULL if it is binary. UTF-16 is converted. */
const char *as_utf8(const Text *file);
const char *read_text_file(const char *path, int64_t limit);

void make_folders(const char *path);

/* Runs a program, appends what it prints on either stream to `output`, and returns its status. */
int run_filter(const char *const *argv, Text *output);

#endif
