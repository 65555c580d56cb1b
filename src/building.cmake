# The parts of the core that build structures.

target_sources(splatray_core PRIVATE
    src/device/instance_tree.c src/device/structure.c
    src/cpu/builders.c
    src/scene/builds.c src/scene/source.c)
foreach(isa portable avx2 avx512)
    if(TARGET splatray_${isa})
        target_sources(splatray_${isa} PRIVATE src/cpu/building.c src/cpu/top_down.c)
    endif()
endforeach()
