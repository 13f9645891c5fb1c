/* The option table, printed on standard output for people and for shells. */
#ifndef PERFOLD_CLI_MANUAL_H
#define PERFOLD_CLI_MANUAL_H

void print_man_page(void);
void print_markdown_reference(void);
void print_bash_completion(void);
void print_zsh_completion(void);

#endif
