/* The text of --help. */
#ifndef SPLATRAY_CLI_HELP_H
#define SPLATRAY_CLI_HELP_H

#include "command.h"

#include <stdio.h>

/* `commands` ends with NULL. */
void help_print_overview(FILE *stream, const cli_command *const *commands);
void help_print_command(const cli_command *command);

#endif
