target_sources(splatray_io_objects PRIVATE looks.c model.c views.c)
