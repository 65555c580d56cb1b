target_sources(splatray_io_objects PRIVATE
    display.c hits.c image.c jpeg.c npy.c png.c rays.c)
splatray_io_uses(libpng libjpeg)
