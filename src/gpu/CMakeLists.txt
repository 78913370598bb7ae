set(glad_folder ${CMAKE_CURRENT_BINARY_DIR}/glad)
set(glad_extensions
    GL_EXT_texture_compression_s3tc GL_EXT_texture_sRGB GL_EXT_texture_filter_anisotropic
    GL_KHR_texture_compression_astc_ldr GL_ARB_get_program_binary GL_ARB_invalidate_subdata
    GL_EXT_multisampled_render_to_texture GL_OVR_multiview GL_OVR_multiview_multisampled_render_to_texture)
list(JOIN glad_extensions "," glad_extensions)
# With --reproducible, glad reads the copy of the specification that it ships, and needs no network.
add_custom_command(OUTPUT ${glad_folder}/src/gl.c ${glad_folder}/private/glad/gl.h
    COMMAND ${SCONCE_GLAD} --quiet --reproducible --merge --api gl:core=3.3,gles2=3.0 --extensions ${glad_extensions}
        --out-path ${glad_folder} c
    COMMAND ${CMAKE_COMMAND} -DHEADER=${glad_folder}/include/glad/gl.h -DMARK=GLAD_API_CALL
        -DOUTPUT=${glad_folder}/private/glad/gl.h -P ${PROJECT_SOURCE_DIR}/cmake/PrivateNames.cmake
    COMMENT "Generating the OpenGL loader" VERBATIM)

sconce_add_layer(gpu PUBLIC sconce_core)
target_sources(sconce_gpu PRIVATE ${glad_folder}/src/gl.c)
# Private, so that no other layer can call OpenGL.
target_include_directories(sconce_gpu SYSTEM PRIVATE ${glad_folder}/private ${glad_folder}/include)
