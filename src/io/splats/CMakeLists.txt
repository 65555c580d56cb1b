splatray_io_uses(jansson libwebp libzip libzstd zlib)

target_sources(splatray_io_objects PRIVATE
    ../bundle.c ../input_file.c ../json.c ../parallel.c
    ../ply/cursor.c ../ply/header.c ../ply/rows.c
    arrays.c load.c save.c
    compressed_ply_read.c ply_columns.c ply_read.c ply_write.c
    ksplat_read.c splat_read.c
    sog_decode.c sog_part.c sog_read.c)
