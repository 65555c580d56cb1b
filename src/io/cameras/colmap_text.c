/* A line for each camera; two for each image, of which the second lists keypoints. */
#include "io/bytes.h"
#include "io/cameras/colmap.h"

#include <locale.h>
#include <stdlib.h>

#define BLANKS " \t"

typedef struct {
    colmap_reader *colmap;
    locale_t numbers; /* so that the host's decimal comma does not matter */
    char *at;         /* in the current line */
    bool after_image;
} text_reader;

static int word_length(const char *word) { return (int)spr_min_size(strcspn(word, BLANKS), 64); }

static spr_status take_numbers(text_reader *text, double *numbers, size_t count, spr_error *error) {
    for (size_t i = 0; i < count; i++) {
        if (!*text->at) return SPR_DAMAGED(error, "it ends too soon");
        char *end;
        numbers[i] = strtod_l(text->at, &end, text->numbers);
        if (end == text->at || !strchr(BLANKS, *end))
            return SPR_DAMAGED(error, "'%.*s' is not a number", word_length(text->at), text->at);
        text->at = end + strspn(end, BLANKS);
    }
    return SPR_OK;
}

static spr_status take_id(text_reader *text, uint32_t *id, spr_error *error) {
    double number;
    SPR_TRY(take_numbers(text, &number, 1, error));
    if (!(number >= 0 && number <= UINT32_MAX && number == floor(number)))
        return SPR_DAMAGED(error, "%g is not an id", number);
    *id = (uint32_t)number;
    return SPR_OK;
}

static spr_status take_model(text_reader *text, const colmap_model **model, spr_error *error) {
    const int length = word_length(text->at);
    for (size_t id = 0; (*model = spr_colmap_model(id)); id++) {
        if (strncmp((*model)->name, text->at, (size_t)length) != 0 || (*model)->name[length])
            continue;
        text->at += length;
        text->at += strspn(text->at, BLANKS);
        return SPR_OK;
    }
    return SPR_FAIL(error, SPR_UNSUPPORTED, "unknown lens model '%.*s'", length, text->at);
}

static spr_status read_camera(text_reader *text, spr_error *error) {
    uint32_t id;
    const colmap_model *model;
    double size[2], parameters[COLMAP_MAX_PARAMETERS];
    SPR_TRY(take_id(text, &id, error));
    SPR_TRY(take_model(text, &model, error));
    SPR_TRY(take_numbers(text, size, 2, error));
    const size_t count = spr_colmap_parameter_count(model);
    SPR_TRY(take_numbers(text, parameters, count, error));
    if (*text->at) return SPR_DAMAGED(error, "%s has only %zu parameters", model->name, count);
    return spr_colmap_add_camera(text->colmap, id, model, size, parameters, error);
}

/* Told by its content, since editors add and remove the empty ones. */
static bool lists_keypoints(const char *line) {
    if (line[strspn(line, BLANKS "0123456789.+-eE")]) return false;
    size_t words = 0;
    for (; *line; line += strspn(line, BLANKS), words++) line += strcspn(line, BLANKS);
    return words % 3 == 0;
}

static spr_status read_image(text_reader *text, spr_error *error) {
    text->after_image = !(text->after_image && lists_keypoints(text->at));
    if (!text->after_image) return SPR_OK;
    uint32_t id, camera_id;
    double pose[COLMAP_POSE_NUMBERS];
    SPR_TRY(take_id(text, &id, error));
    SPR_TRY(take_numbers(text, pose, COLMAP_POSE_NUMBERS, error));
    SPR_TRY(take_id(text, &camera_id, error));
    if (!*text->at) return SPR_DAMAGED(error, "the image has no name");
    return spr_colmap_add_image(text->colmap, pose, camera_id, text->at, error);
}

/* Ends the line at `*rest`, trims it, and moves on. NULL after the last. */
static char *take_line(char **rest) {
    char *line = *rest, *end = line + strcspn(line, "\r\n");
    if (!*line) return NULL;
    *rest = end + (end[0] == '\r' && end[1] == '\n' ? 2 : end[0] != '\0');
    while (end > line && strchr(BLANKS, end[-1])) end--;
    *end = '\0';
    return line + strspn(line, BLANKS);
}

static spr_status read_lines(colmap_reader *colmap, char *bytes, size_t size,
                             spr_status (*read)(text_reader *, spr_error *), spr_error *error) {
    if (strlen(bytes) != size) return SPR_DAMAGED(error, "not UTF-8 text: it is binary or UTF-16");
    text_reader text = {.colmap = colmap, .numbers = newlocale(LC_ALL_MASK, "C", NULL)};
    if (!text.numbers) return SPR_OUT_OF_MEMORY(error);
    char *rest = bytes + spr_bom_size(bytes, size);
    spr_status status = SPR_OK;
    for (size_t line = 1; status == SPR_OK && (text.at = take_line(&rest)); line++)
        if (*text.at && *text.at != '#')
            status = spr_blame_item("line", line, read(&text, error), error);
    freelocale(text.numbers);
    return status;
}

spr_status spr_colmap_text_cameras(colmap_reader *colmap, char *bytes, size_t size,
                                   spr_error *error) {
    return read_lines(colmap, bytes, size, read_camera, error);
}

spr_status spr_colmap_text_images(colmap_reader *colmap, char *bytes, size_t size,
                                  spr_error *error) {
    return read_lines(colmap, bytes, size, read_image, error);
}
