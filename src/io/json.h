/* Jansson, with statuses, and with checked reads of the numbers that files use as sizes. */
#ifndef SPLATRAY_IO_JSON_H
#define SPLATRAY_IO_JSON_H

#include <splatray/splatray.h>

#include <jansson.h>

/* Accepts a byte-order mark. The caller owns `*root`, in which every number is a real. */
spr_status spr_json_parse(const void *text, size_t size, json_t **root, spr_error *error);

/* Whether `value` is a whole number from 0 to 2^53. */
bool spr_json_as_size(const json_t *value, size_t *size);
spr_status spr_json_size(const json_t *object, const char *key, size_t *size, spr_error *error);
/* Leaves `*size` alone if the key is absent. */
spr_status spr_json_optional_size(const json_t *object, const char *key, size_t *size,
                                  spr_error *error);

/* Reads a list of exactly `count` numbers. */
spr_status spr_json_numbers(const json_t *object, const char *key, size_t count, double *numbers,
                            spr_error *error);

/* The string under `key`, or "". */
const char *spr_json_text(const json_t *object, const char *key);

#endif
