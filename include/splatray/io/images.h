/* Pictures and NumPy arrays. Include <splatray/io.h>. */
#ifndef SPLATRAY_IO_IMAGES_H
#define SPLATRAY_IO_IMAGES_H

#include <splatray/io/output.h>
#include <splatray/splatray.h>

#endif
