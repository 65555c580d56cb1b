# The libraries that other projects link, in a build tree or once installed:
#   splatray::splatray, splatray::io                 shared
#   splatray::splatray_static, splatray::io_static   static
include(GNUInstallDirs)

# An archive has no visibility, so the internal names of `inner` could clash with its user's. This
# makes one object of it, with any further archives, in which only the public names are global.
function(splatray_seal name inner output_name)
    set(object ${CMAKE_CURRENT_BINARY_DIR}/${name}.o)
    add_custom_command(OUTPUT ${object} DEPENDS ${inner} VERBATIM
        COMMAND ${CMAKE_LINKER} -r -o ${object} --force-group-allocation
                --whole-archive $<TARGET_FILE:${inner}> --no-whole-archive ${ARGN}
        COMMAND ${CMAKE_OBJCOPY} --localize-hidden ${object}
        COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=spr_* ${object})
    add_library(${name} STATIC ${object})
    set_target_properties(${name} PROPERTIES LINKER_LANGUAGE C OUTPUT_NAME ${output_name}
                          ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/sealed)
endfunction()

# Sets `archives` to the static libraries that `target` links, and `flags` to -l for the others.
function(splatray_third_parties target)
    get_target_property(items ${target} LINK_LIBRARIES)
    list(REMOVE_ITEM items splatray)
    list(TRANSFORM items REPLACE "^Threads::Threads$" pthread)
    set(archives "")
    set(flags "")
    foreach(item IN LISTS items)
        if(TARGET ${item})
            get_target_property(item ${item} INTERFACE_LINK_LIBRARIES)
        endif()
        foreach(library IN LISTS item)
            if(library MATCHES "libcudart_static")
                list(APPEND archives ${library})
            elseif(library MATCHES "^(.*)/lib([^/]+)\\.(so|a)$")
                if(NOT CMAKE_MATCH_1 IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
                    list(APPEND flags -L${CMAKE_MATCH_1})
                endif()
                list(APPEND flags -l${CMAKE_MATCH_2})
            elseif(NOT library MATCHES "^::@")
                string(REGEX REPLACE "^([^-].*)$" "-l\\1" flag ${library})
                list(APPEND flags ${flag})
            endif()
        endforeach()
    endforeach()
    list(REMOVE_DUPLICATES flags)
    set(archives ${archives} PARENT_SCOPE)
    set(flags ${flags} PARENT_SCOPE)
endfunction()

function(splatray_publish inner public output_name description requires)
    splatray_third_parties(${inner})
    splatray_seal(${inner}_sealed ${inner} ${output_name} ${archives})
    if(requires)
        target_link_libraries(${inner}_sealed INTERFACE splatray_sealed)
    endif()
    target_link_libraries(${inner}_sealed INTERFACE ${flags})
    target_link_options(${inner}_shared PRIVATE
        LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map)
    set_target_properties(${inner}_shared PROPERTIES EXPORT_NAME ${public} INSTALL_RPATH $ORIGIN)
    set_target_properties(${inner}_sealed PROPERTIES EXPORT_NAME ${public}_static)
    add_library(splatray::${public} ALIAS ${inner}_shared)
    add_library(splatray::${public}_static ALIAS ${inner}_sealed)
    foreach(library ${inner}_shared ${inner}_sealed)
        target_include_directories(${library} INTERFACE
            $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
            $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
    endforeach()

    # Relative to the file itself, so that the installed tree can be moved.
    set(pkgconfig_folder ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
    file(RELATIVE_PATH to_headers ${pkgconfig_folder} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
    list(JOIN flags " " flags)
    configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/library.pc.in ${output_name}.pc @ONLY)
    if(SPLATRAY_INSTALL)
        install(TARGETS ${inner}_shared ${inner}_sealed EXPORT splatray)
        install(FILES ${PROJECT_BINARY_DIR}/${output_name}.pc
                DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
    endif()
endfunction()

splatray_publish(splatray splatray splatray "${PROJECT_DESCRIPTION}" "")
if(SPLATRAY_IO)
    splatray_publish(splatray_io io splatray-io "File formats for splatray" splatray)
endif()
