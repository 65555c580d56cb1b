#include "scratch.h"

#include <dirent.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char folder[64];

int scratch_enter(void **state) {
    (void)state;
    snprintf(folder, sizeof folder, "%s/splatray-test-XXXXXX", P_tmpdir);
    return mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_entry(const char *path, const struct stat *file, int kind, struct FTW *walk) {
    (void)file, (void)kind, (void)walk;
    return remove(path);
}

int scratch_leave(void **state) {
    (void)state;
    return chdir("/") || nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

int scratch_count_files(void) {
    DIR *listing = opendir(folder);
    if (!listing) return -1;
    int entries = 0;
    while (readdir(listing)) entries++;
    closedir(listing);
    return entries - 2; /* "." and ".." */
}
