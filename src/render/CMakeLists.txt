file(GLOB_RECURSE shaders CONFIGURE_DEPENDS *.glsl *.vert *.frag)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/shader_files.cpp)
add_custom_command(OUTPUT ${embedded}
    COMMAND ${CMAKE_COMMAND} "-DSHADERS=${shaders}" -DOUTPUT=${embedded} -P ${PROJECT_SOURCE_DIR}/cmake/EmbedShaders.cmake
    DEPENDS ${shaders} ${PROJECT_SOURCE_DIR}/cmake/EmbedShaders.cmake
    COMMENT "Embedding the shaders" VERBATIM)

sconce_add_layer(render PUBLIC sconce_world PRIVATE sconce_gpu $<BUILD_INTERFACE:sconce_headers::stb>)
target_sources(sconce_render PRIVATE ${embedded})
# Their loops run over every sample of a terrain, and GCC vectorises few of them at -O2.
set_source_files_properties(terrain/patch_tree.cpp terrain/relief_map.cpp PROPERTIES COMPILE_OPTIONS -O3)
