/* The text of --help. */
#ifndef SPLATRAY_CLI_HELP_H
#define SPLATRAY_CLI_HELP_H

#include "command.h"

#include <stdio.h>

void help_print_overview(FILE *stream, const cli_command *const *commands, size_t count);
void help_print_command(const cli_command *command);

#endif
