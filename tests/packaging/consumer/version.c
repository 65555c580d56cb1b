#include <splatray/splatray.h>

#include <stdio.h>

int main(void) { return puts(spr_version()) < 0; }
