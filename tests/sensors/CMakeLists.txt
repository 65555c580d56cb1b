splatray_add_test(sensor_samples SOURCES test_samples.c ../images/scratch.c
                  LIBRARIES splatray_io PkgConfig::jansson)
