/* Finds which of several known words a mistyped one was meant to be. */
#ifndef SPLATRAY_CLI_SPELLING_H
#define SPLATRAY_CLI_SPELLING_H

#include <stddef.h>

typedef struct spelling {
    const char *typed;
    size_t length;
    const char *best; /* NULL while nothing offered is close */
    size_t edits;     /* an offer must need fewer than this */
} spelling;

/* `typed` ends at its first '='. */
spelling spelling_begin(const char *typed);
void spelling_offer(spelling *guess, const char *word);

#endif
