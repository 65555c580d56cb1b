#include "command.h"
#include "console.h"
#include "paths.h"
#include "stage.h"

/* OUT may be IN: the input is all in memory before the output takes its name. */
static spr_status run(const cli_options *options, spr_error *error) {
    const char *from = options->operands[0], *to = options->operands[1];
    if (!path_has_extension(to, ".ply"))
        return spr_fail(error, SPR_BAD_ARGUMENT, "%s: the output's name must end in .ply", to);
    SPR_TRY(spr_output_check(to, error));

    spr_splats *splats;
    SPR_TRY(load_capture(from, options, &splats, error));
    const spr_status status = spr_splats_save(to, splats, error);
    if (status == SPR_OK) {
        warn_of_invalid_splats(from, 0, splats->invalid_count);
        console_note("Wrote %s: %zu splats of degree %d", to, splats->count, splats->sh_degree);
    }
    spr_splats_release(splats);
    return status;
}

const cli_command convert_command = {
    .name = "convert",
    .synopsis = "IN OUT",
    .summary = "Convert a capture to another format",
    .details = "OUT is a .ply: the standard binary 3DGS layout, with the splats in the order\n"
               "and the coordinates of IN.\n",
    .examples = "  splatray convert garden.sog garden.ply\n"
                "  splatray convert streamed/ coarse.ply --lod 2\n",
    .groups = OPTIONS_LOADING,
    .min_operands = 2,
    .max_operands = 2,
    .run = run,
};
