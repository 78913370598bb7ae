# Leaves all that `sconce export --web` copies into a site in player/, at the top of the build folder.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
sconce_add_program(player INTERNAL SOURCES ${sources} LINK Sconce::runtime)
set(folder ${PROJECT_BINARY_DIR}/player)
set_target_properties(player PROPERTIES OUTPUT_NAME runtime SUFFIX .js RUNTIME_OUTPUT_DIRECTORY ${folder})
target_link_options(player PRIVATE --bind --no-entry -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web,worker -sFILESYSTEM=0
    -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2 -sALLOW_MEMORY_GROWTH -sDYNAMIC_EXECUTION=0 -sEXPORTED_RUNTIME_METHODS=GL)

file(GLOB page CONFIGURE_DEPENDS page/*)
list(FILTER page EXCLUDE REGEX "/(runtime|site)\\.d\\.ts$")
add_custom_target(player_page ALL COMMAND ${CMAKE_COMMAND} -E copy_if_different ${page} ${folder} VERBATIM)
add_dependencies(player_page player)
