/* An MP4, encoded by an ffmpeg process that is started without a shell. */
#ifndef SPLATRAY_CLI_VIDEO_H
#define SPLATRAY_CLI_VIDEO_H

#include <splatray/io.h>

#include <stdio.h>
#include <sys/types.h>

/* All zero is no video. */
typedef struct cli_video {
    const char *path;
    size_t pixels;
    pid_t encoder;
    FILE *frames;  /* the pipe to it */
    FILE *encoded; /* a file without a name, which it writes */
} cli_video;

/* Call video_finish even if this fails. */
spr_status video_begin(cli_video *video, const char *path, int width, int height, double fps,
                       spr_error *error);
spr_status video_add(cli_video *video, const float *rgba, spr_error *error);
/* Saves the video if `status` is SPR_OK, and otherwise discards it and returns `status`. */
spr_status video_finish(cli_video *video, spr_status status, spr_error *error);

#endif
