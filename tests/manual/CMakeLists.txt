# The C++ snippets of the manual, taken from its pages. The test of these is that they compile and link.
find_package(Python3 REQUIRED COMPONENTS Interpreter)
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md)
set(extract ${CMAKE_CURRENT_SOURCE_DIR}/extract_snippets.py)
set(snippets)
foreach(page IN LISTS pages)
    cmake_path(GET page STEM name)
    add_custom_command(OUTPUT ${name}.cpp COMMAND Python3::Interpreter ${extract} ${page} ${name}.cpp
        DEPENDS ${extract} ${page} VERBATIM)
    list(APPEND snippets ${name}.cpp)
endforeach()

add_library(manual_snippets OBJECT ${snippets})
target_link_libraries(manual_snippets PUBLIC Sconce::runtime Sconce::bake Sconce::export Sconce::platform)
target_include_directories(manual_snippets PRIVATE ..)
target_compile_definitions(manual_snippets PRIVATE PLAYER_DIR="player")
# A snippet's main() is put in a namespace, where it is a plain function that lacks its return.
target_compile_options(manual_snippets PRIVATE -O0 -Wno-return-type)
# Each page stands alone, so that none gains by another's includes. Being fragments, they are not for the linter.
set_target_properties(manual_snippets PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)

sconce_add_tests(manual manual_snippets)
