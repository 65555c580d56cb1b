/* Many frames of one scene, which is loaded and built once. */
#ifndef SPLATRAY_CLI_SEQUENCE_H
#define SPLATRAY_CLI_SEQUENCE_H

#include "options.h"

bool sequence_is_wanted(const cli_options *options);
spr_status sequence_render(const cli_options *options, spr_error *error);

#endif
