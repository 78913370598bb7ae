file(GLOB shaders CONFIGURE_DEPENDS shaders/*)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/shader_files.cpp)
add_custom_command(OUTPUT ${embedded}
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}/shaders -DOUTPUT=${embedded}
        -P ${CMAKE_CURRENT_SOURCE_DIR}/EmbedShaders.cmake
    DEPENDS ${shaders} EmbedShaders.cmake
    COMMENT "Embedding the shaders" VERBATIM)

sconce_add_layer(render PUBLIC sconce_world PRIVATE sconce_gpu)
target_sources(sconce_render PRIVATE ${embedded})
# Their loops run over every sample of a terrain, and GCC vectorises few of them at -O2.
set_source_files_properties(terrain/patch_tree.cpp terrain/relief_map.cpp PROPERTIES COMPILE_OPTIONS -O3)
