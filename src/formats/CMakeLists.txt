# The runtime gets all but what only a level's making needs: the writers, import/ and interchange/.
file(GLOB_RECURSE writers CONFIGURE_DEPENDS *_writer.cpp)
file(GLOB_RECURSE importers CONFIGURE_DEPENDS import/*.cpp interchange/*.cpp)
set(authoring ${writers} ${importers})
set(json $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

sconce_add_layer(formats EXCEPT ${authoring} PUBLIC sconce_scene PRIVATE ${json} $<BUILD_INTERFACE:sconce_headers::tinygltf>)
set_source_files_properties(libraries/tinygltf.cpp PROPERTIES COMPILE_OPTIONS -O1) # Builds in half the time.
set(private ${CMAKE_CURRENT_BINARY_DIR}/private)
sconce_write_private_names(${SCONCE_stb_image_h}/stb_image.h STBIDEF ${private}/stb_image.h)
sconce_write_private_names(${SCONCE_stb_image_h}/stb_image_write.h STBIWDEF ${private}/stb_image_write.h)
target_include_directories(sconce_formats SYSTEM PRIVATE ${private})
if(SCONCE_RUNTIME_ONLY)
    return()
endif()

target_link_libraries(sconce_formats PRIVATE ${libutf8proc_LINK_LIBRARIES})
target_include_directories(sconce_formats SYSTEM PRIVATE ${libutf8proc_INCLUDE_DIRS})
target_compile_definitions(sconce_formats PRIVATE SCONCE_UTF8PROC)
if(EMSCRIPTEN) # apps/sconce/host/wasm.cpp asks Node to run Blender.
    list(FILTER authoring EXCLUDE REGEX blender_process)
endif()
sconce_add_layer(authoring ONLY ${authoring} PUBLIC sconce_formats
    PRIVATE ${json} $<BUILD_INTERFACE:sconce_headers::fast_float> assimp::assimp pugixml::pugixml draco::draco
        meshoptimizer::meshoptimizer tinyexr::tinyexr ${libwebp_LINK_LIBRARIES} ZLIB::ZLIB
        $<BUILD_INTERFACE:sconce_headers::tinygltf>)
target_include_directories(sconce_authoring SYSTEM PRIVATE ${libwebp_INCLUDE_DIRS} ${SCONCE_stb_image_h})
list(FILTER writers EXCLUDE REGEX /libraries/)
set_source_files_properties(${writers} PROPERTIES UNITY_GROUP writers) # So that JSON is compiled once for them all.

file(GLOB scripts CONFIGURE_DEPENDS import/blend/script/*.py)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/blender_scripts.cpp)
add_custom_command(OUTPUT ${embedded}
    COMMAND ${CMAKE_COMMAND} "-DSCRIPTS=${scripts}" -DOUTPUT=${embedded} -P ${PROJECT_SOURCE_DIR}/cmake/EmbedScripts.cmake
    DEPENDS ${scripts} ${PROJECT_SOURCE_DIR}/cmake/EmbedScripts.cmake
    COMMENT "Embedding the scripts for Blender" VERBATIM)
target_sources(sconce_authoring PRIVATE ${embedded})
