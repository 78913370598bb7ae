# Writes OUTPUT: a header that includes HEADER with "sconce_" put before every name that it declares after MARK.
# Games often compile stb or glad themselves, and a linker refuses two of a name.
function(sconce_write_private_names header mark output)
    file(READ ${header} text)
    string(REGEX MATCHALL "\n${mark} [^(;=]*" declarations "${text}")
    set(defines "")
    foreach(declaration IN LISTS declarations)
        string(REGEX MATCH "([A-Za-z0-9_]+) *$" _ "${declaration}")
        string(APPEND defines "#define ${CMAKE_MATCH_1} sconce_${CMAKE_MATCH_1}\n")
    endforeach()
    file(CONFIGURE OUTPUT ${output} CONTENT "${defines}#include \"${header}\"\n" @ONLY)
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
    sconce_write_private_names(${HEADER} ${MARK} ${OUTPUT})
endif()
