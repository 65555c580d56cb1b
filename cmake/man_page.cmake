# Writes the man page PAGE from the help of PROGRAM, so that the two cannot disagree.

function(append_help title)
    execute_process(COMMAND ${PROGRAM} ${ARGN} --help OUTPUT_VARIABLE help
                    COMMAND_ERROR_IS_FATAL ANY)
    set(help "${help}" PARENT_SCOPE)
    string(REPLACE "\\" "\\e" text "\n${help}")
    string(REPLACE "-" "\\-" text "${text}")
    string(REGEX REPLACE "\n([.'])" "\n\\\\&\\1" text "${text}")
    file(APPEND ${PAGE} ".SH \"${title}\"\n.nf${text}.fi\n")
endfunction()

file(WRITE ${PAGE} ".TH SPLATRAY 1 \"\" \"splatray ${VERSION}\" \"User Commands\"\n"
                   ".SH NAME\nsplatray \\- ray trace Gaussian splats and meshes\n")
append_help(DESCRIPTION)
string(REGEX MATCH "Commands:(\n  [^\n]+)+" listing "${help}")
string(REGEX MATCHALL "\n  [a-z]+" commands "${listing}")
foreach(command IN LISTS commands)
    string(STRIP "${command}" command)
    append_help("splatray ${command}" ${command})
endforeach()
