/* Where results go. A file appears whole or not at all, and every write is checked. */
#ifndef PERFOLD_CLI_OUTPUT_H
#define PERFOLD_CLI_OUTPUT_H

#include <perfold.h>
#include <stdio.h>

typedef struct {
    FILE *stream;
    const char *name;
    char *final_path, *temporary_path; /* NULL unless a regular file is being replaced */
    bool terminal, reader_left;
} output_file;

/* Standard output if `path` is NULL or "-". Only one file may be open at a time. */
output_file output_open(const char *path);
void output_write(output_file *to, pf_slice bytes);
void output_close(output_file *to);

/* On a terminal, control characters are escaped. */
void output_document(output_file *to, pf_writer *document);
void output_gzipped(output_file *to, pf_writer *document);

#endif
