# A user's program is not built with the sanitizers, so it could not link a library that is.
if(SPLATRAY_INSTALL AND NOT SPLATRAY_SANITIZE)
    splatray_add_pytest(packaging test_packaging.py)
endif()
