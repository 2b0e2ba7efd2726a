/* A build's tools are given snapshots and flags, where the author wrote files and keys. The
 * glossary turns the one into the other, in whatever a tool says. */
#ifndef GRABEN_CLI_GLOSSARY_H
#define GRABEN_CLI_GLOSSARY_H

#include <stddef.h>

/* The variable names a file of lines "TOOL WORD AUTHOR'S WORDS". The tool * is any. */
#define GLOSSARY_VARIABLE "GRABEN_GLOSSARY"
#define GLOSSARY_FILE "state/glossary.txt"

/* Rewrites `line`, which has room for `size` bytes. It allocates nothing of its own, and leaves the
 * line alone if there is no such file. */
void glossary_translate(const char *path, const char *tool, char *line, size_t size);

#endif
