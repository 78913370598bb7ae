# The compiler settings that all of the project's own code shares.
function(sconce_set_options target)
    # No maths function is asked for errno, so that a square root is one instruction.
    target_compile_options(${target} PRIVATE
        $<$<COMPILE_LANGUAGE:CXX>:-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers -fno-math-errno>)
endfunction()

# Makes the static library sconce_NAME from every source below the current folder. Further arguments are what it links.
function(sconce_add_layer name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
    add_library(sconce_${name} STATIC ${sources})
    target_include_directories(sconce_${name} PUBLIC ${PROJECT_SOURCE_DIR}/include PRIVATE ${PROJECT_SOURCE_DIR}/src)
    target_link_libraries(sconce_${name} ${ARGN})
    sconce_set_options(sconce_${name})
endfunction()

# Makes a program from SOURCES. With INTERNAL it may include the headers under src/ too.
function(sconce_add_program name)
    cmake_parse_arguments(PARSE_ARGV 1 arg INTERNAL "" "SOURCES;LINK")
    add_executable(${name} ${arg_SOURCES})
    target_link_libraries(${name} PRIVATE ${arg_LINK})
    if(arg_INTERNAL)
        target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
    endif()
    sconce_set_options(${name})
endfunction()
