#include "options.h"

#include "values.h"

#define FIELD(member) offsetof(cli_options, member)

const option_spec option_table[] = {
    {"output", "FILE", OPTIONS_OUTPUT, parse_path, FIELD(output), .letter = 'o',
     .help = "Where to write the result", .expects = "a file name"},
    {"rays", "FILE", OPTIONS_RAYS, parse_path, FIELD(rays),
     .help = "A .npy array of rays, (N, 6) or (N, 8)", .expects = "a file name"},
    {"frames", "N", OPTIONS_TIMING, parse_integer, FIELD(frames), .min = 1, .max = 1000000,
     .help = "How many frames or batches to time (10)"},
    {"json", NULL, OPTIONS_JSON, parse_switch, FIELD(json), .help = "Print the report as JSON"},

    {"eye", "X,Y,Z", OPTIONS_CAMERA, parse_vector, FIELD(eye), .help = "Where the camera stands"},
    {"target", "X,Y,Z", OPTIONS_CAMERA, parse_vector, FIELD(target),
     .help = "The point that it looks at"},
    {"up", "X,Y,Z", OPTIONS_CAMERA, parse_direction, FIELD(up),
     .help = "The direction of the top of the picture", .expects = "X,Y,Z, not all zero"},
    {"fov", "DEGREES", OPTIONS_CAMERA, parse_angle, FIELD(fov),
     .help = "Vertical field of view (50; 180 for a fisheye)",
     .expects = "an angle between 0 and 180 degrees, or 360 for a fisheye"},
    {"size", "WxH", OPTIONS_CAMERA, parse_size, FIELD(size), .help = "Pixels (1920x1080)",
     .expects = "WxH, with sides from 1 to 65536 and at most 2^29 pixels"},
    {"camera", "pinhole|fisheye|equirect|ortho", OPTIONS_CAMERA, parse_choice, FIELD(lens),
     .help = "The lens (pinhole)"},

    {"look", "raster|ray", OPTIONS_TRACING, parse_choice, FIELD(look),
     .help = "raster: as 3DGS and gsplat draw, the default for\n"
             "pictures. ray: as 3DGRT draws, and all rays do"},
    {"background", "R,G,B", OPTIONS_TRACING, parse_background, FIELD(background),
     .help = "From 0 to 1, or 'transparent' (0,0,0)",
     .expects = "R,G,B from 0 to 1, or 'transparent'"},
    {"aov", "NAME,...", OPTIONS_TRACING, parse_aovs, FIELD(aovs),
     .help = "More outputs: alpha, depth, distance, normal,\ninstance, primitive",
     .expects = "a list of " AOV_NAMES},
    {"k", "N", OPTIONS_TRACING, parse_integer, FIELD(k), .min = 1, .max = SPR_MAX_K,
     .help = "Hits that a ray takes in a round; affects only speed"},

    {"lod", "N", OPTIONS_LOADING, parse_integer, FIELD(lod), .min = 0, .max = 1000,
     .help = "Level of detail of a streamed SOG (0, the finest)"},
    {"kernel", "2|4", OPTIONS_TRAINING, parse_choice, FIELD(kernel),
     .help = "2: Gaussian, the default. 4: for captures from 3DGRT"},
    {"antialiased", "auto|on|off", OPTIONS_TRAINING, parse_choice, FIELD(antialiased),
     .help = "Whether training was antialiased (auto: ask the file)"},

    {"device", "auto|cpu|cuda[:N]", OPTIONS_GENERAL, parse_device, FIELD(device),
     .help = "Where to trace (auto: a GPU if one works)"},
    {"threads", "N", OPTIONS_GENERAL, parse_integer, FIELD(device.threads), .min = 0,
     .max = SPR_MAX_THREADS, .help = "CPU threads (0: one for each processor)"},
    {"quiet", NULL, OPTIONS_GENERAL, parse_switch, FIELD(quiet), .letter = 'q',
     .help = "Print no messages but warnings and errors"},
    {"help", NULL, OPTIONS_GENERAL, parse_switch, FIELD(help), .letter = 'h',
     .help = "Show this help"},
};

const size_t option_count = sizeof option_table / sizeof *option_table;

cli_options options_default(void) {
    return (cli_options){
        .device = spr_device_def_default(), .size = {1920, 1080}, .look = LOOK_UNSET, .frames = 10};
}
