target_sources(splatray_io_objects PRIVATE
    load.c reader.c
    colmap_binary.c colmap_models.c colmap_text.c
    camera_path.c ftheta.c inria.c transforms.c)
